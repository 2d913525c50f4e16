//! nginx on a free loopback port.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

/// It is killed when this is dropped.
pub struct Nginx {
    server: Child,
    port: u16,
    _folder: TempDir,
}

impl Nginx {
    /// `http` gets the address to listen on, and gives the contents of the `http` block.
    pub fn start(http: impl FnOnce(&str) -> String) -> Self {
        let program = crate::tool("nginx").join("sbin/nginx");
        let folder = TempDir::new().expect("a temporary folder");
        let address = TcpListener::bind("127.0.0.1:0").and_then(|probe| probe.local_addr()).expect("a free port");
        let temporary =
            ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map(|purpose| format!("{purpose}_temp_path .;"));
        let (temporary, http) = (temporary.concat(), http(&address.to_string()));
        // Started by root, nginx looks up a group `nobody`, which Debian lacks.
        let is_root = folder.path().metadata().is_ok_and(|made| made.uid() == 0);
        let user = if is_root { "user root;" } else { "" };
        let configuration = format!(
            "{user} daemon off; master_process off; pid nginx.pid; events {{}}\nhttp {{ access_log off; {temporary}\n{http}\n}}"
        );
        std::fs::write(folder.path().join("nginx.conf"), configuration).expect("the folder is writable");
        let server = Command::new(program).args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path()).spawn();
        let mut started = Self { server: server.expect("nginx runs"), port: address.port(), _folder: folder };
        while TcpStream::connect(address).is_err() {
            assert!(matches!(started.server.try_wait(), Ok(None)), "nginx ended; the cause is printed above");
            std::thread::sleep(Duration::from_millis(10));
        }
        started
    }

    pub fn port(&self) -> u16 {
        self.port
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        crate::mcp::kill(&mut self.server);
    }
}
