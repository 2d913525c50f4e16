//! A server that answers at once in Indico's place, so that only the program's own cost is left.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

/// Answers every GET with what `respond` makes of its token: a whole HTTP reply. Serves until this process ends.
pub fn start(respond: impl Fn(&str) -> String + Send + Sync + 'static) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    let respond = Arc::new(respond);
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let respond = respond.clone();
            thread::spawn(move || serve(&connection, &*respond));
        }
    });
    Ok(url)
}

/// The head of a reply whose body has this many bytes.
pub fn head(length: usize) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n")
}

fn serve(mut connection: &TcpStream, respond: &dyn Fn(&str) -> String) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let mut token = String::new();
    for line in BufReader::new(connection).lines() {
        let line = line?;
        if let Some(sent) = line.strip_prefix("authorization: Bearer ") {
            token = sent.into();
        } else if line.is_empty() {
            connection.write_all(respond(&std::mem::take(&mut token)).as_bytes())?;
        }
    }
    Ok(())
}
