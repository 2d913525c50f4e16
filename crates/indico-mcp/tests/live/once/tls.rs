//! HTTPS, with nginx in front of Indico. Only on Linux does `SSL_CERT_FILE` name the system's trust store.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write, copy};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use lab::Nginx;
use tempfile::TempDir;

use crate::support::*;

/// Indico over HTTPS, with a certificate from an authority that nobody knows yet.
pub struct SecureSite {
    nginx: Nginx,
    keys: TempDir,
}

impl SecureSite {
    fn start() -> Self {
        Self::serving(&format!("location / {{ proxy_pass {}/; }}", lab().url()))
    }

    pub fn serving(locations: &str) -> Self {
        let keys = TempDir::new().unwrap();
        for certificate in [
            "-subj /CN=authority -keyout authority.key -out authority.pem",
            "-subj /CN=localhost -keyout site.key -out site.pem -CA authority.pem -CAkey authority.key \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        ] {
            let mut openssl = Command::new(lab::tool("nginx").join("bin/openssl"));
            openssl.args(["req", "-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]);
            let output = openssl.args(certificate.split_whitespace()).current_dir(&keys).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        let folder = keys.path().display();
        let nginx = Nginx::start(|address| {
            format!(
                "server {{ listen {address} ssl; ssl_certificate {folder}/site.pem; ssl_certificate_key {folder}/site.key;
                 {locations} }}"
            )
        });
        Self { nginx, keys }
    }

    pub fn url(&self) -> String {
        format!("https://localhost:{}", self.nginx.port())
    }

    pub fn authority(&self) -> PathBuf {
        self.keys.path().join("authority.pem")
    }

    fn agent(&self, trusts_authority: bool, proxy: &str) -> Agent {
        let (url, authority) = (self.url(), self.authority());
        let mut settings = vec![("INDICO_URL", url.as_str()), ("INDICO_TOKEN", lab().token("manager"))];
        settings.extend([("HTTPS_PROXY", proxy), ("https_proxy", proxy), ("NO_PROXY", ""), ("no_proxy", "")]);
        settings.extend(trusts_authority.then(|| ("SSL_CERT_FILE", authority.to_str().unwrap())));
        Agent::with(&settings)
    }
}

/// A proxy that tunnels to one port only. Gives its URL and what it is asked.
fn tunnel(port: u16) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (report, asked)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head = BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            _ = report.send(head.collect::<Vec<_>>().join("\n"));
            let site = TcpStream::connect(("127.0.0.1", port)).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            for (mut from, mut to) in [(client.try_clone().unwrap(), site.try_clone().unwrap()), (site, client)] {
                thread::spawn(move || copy(&mut from, &mut to));
            }
        }
    });
    (url, asked)
}

fn protected_event() -> Value {
    json!({"event_id": lab().seed()["protected"]["event_id"]})
}

#[test]
fn a_site_is_trusted_only_if_the_systems_store_knows_its_authority() {
    let site = SecureSite::start();
    assert_mentions(site.agent(false, "").fails("get_timetable", protected_event(), "unavailable"), "certificate");
    assert_mentions(site.agent(true, "").ok("get_timetable", protected_event()), "Sensor tests");
}

#[test]
fn https_proxy_is_used_and_does_not_see_the_token() {
    let site = SecureSite::start();
    let (proxy, asked) = tunnel(site.nginx.port());
    assert_mentions(site.agent(true, &proxy).ok("get_timetable", protected_event()), "Sensor tests");
    let request = asked.try_recv().unwrap();
    assert!(request.starts_with(&format!("CONNECT localhost:{} ", site.nginx.port())), "{request}");
    assert!(!request.contains(lab().token("manager")));
}
