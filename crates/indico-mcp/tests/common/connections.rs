//! Connections to the program's HTTP server that never finish their request.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use lab::HttpServer;

/// Connections that have sent nothing, half a head, and half a body.
pub fn half_sent(server: &HttpServer) -> [TcpStream; 3] {
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n";
    ["", head, &format!("{head}\r\n{{")].map(|start| {
        let mut connection = TcpStream::connect(server.address()).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        connection.write_all(start.as_bytes()).unwrap();
        connection
    })
}

/// The status line that arrives before the server closes a connection.
pub fn last_words(mut connection: TcpStream) -> String {
    let mut said = String::new();
    connection.read_to_string(&mut said).expect("the server closes the connection");
    said.lines().next().unwrap_or_default().to_owned()
}
