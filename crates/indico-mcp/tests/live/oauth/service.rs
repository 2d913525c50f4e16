//! Two replicas with OAuth on, and a client that takes each step by hand.

use std::cell::Cell;

use base64::prelude::{BASE64_STANDARD, Engine};
use lab::{HttpCaller, HttpServer, Nginx, program};
use oauth2::PkceCodeChallenge;
use pasetors::Local;
use pasetors::keys::SymmetricKey;
use pasetors::token::UntrustedToken;
use pasetors::version4::{LocalToken, V4};

use super::browser::{Browser, FORM, Reply, encoded, query_of, send};
use crate::support::*;

pub const CALLBACK: &str = "https://claude.ai/api/mcp/auth_callback";
pub const CLIENT_STATE: &str = "a state & <more>";

/// Requests for its origin go to the replicas in turn.
pub struct Service {
    pub origin: String,
    indico: String,
    pub application: Value,
    replicas: [HttpServer; 2],
    turn: Cell<usize>,
}

impl Service {
    pub fn start(settings: &[(&str, &str)]) -> Self {
        Self::on(&format!("https://{PUBLIC_NAME}"), settings)
    }

    pub fn on(origin: &str, settings: &[(&str, &str)]) -> Self {
        // With PKCE allowed too, Indico's code alone would be enough for whoever knows its verifier.
        let application = json!({"callback": format!("{origin}/oauth/callback"), "is_public": true});
        Self::with(origin, lab().fixture("oauth_application", application), settings)
    }

    pub fn with(origin: &str, application: Value, settings: &[(&str, &str)]) -> Self {
        let usual = [
            ("INDICO_URL", lab().url()),
            ("INDICO_OAUTH_CLIENT_ID", application["client_id"].as_str().unwrap()),
            ("INDICO_OAUTH_CLIENT_SECRET", application["client_secret"].as_str().unwrap()),
            ("INDICO_OAUTH_KEY", OAUTH_KEY),
            ("INDICO_PUBLIC_URL", origin),
            ("INDICO_LOG", "debug"),
        ];
        let settings = [&usual, settings].concat();
        let indico = settings.iter().rfind(|(name, _)| *name == "INDICO_URL").unwrap().1.to_owned();
        let replicas = [(); 2].map(|()| HttpServer::start(&mut program(PROGRAM, &settings)));
        Self { origin: origin.to_owned(), indico, application, replicas, turn: Cell::new(0) }
    }

    /// For clients that need a real address: behind `deploy/nginx.conf`, less its certificate.
    pub fn behind_nginx() -> (Self, Nginx) {
        let mut started = None;
        let nginx = Nginx::start(|address| {
            let service = started.insert(Self::on(&format!("http://{address}"), &[]));
            nginx_example(address, &service.replicas)
        });
        (started.unwrap(), nginx)
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    fn next_replica(&self) -> &HttpServer {
        &self.replicas[self.turn.replace(self.turn.get() + 1) % 2]
    }

    pub fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let path = url.strip_prefix(&self.origin).unwrap();
        let mut reply = send(method, &format!("http://{}{path}", self.next_replica().address()), headers, body);
        reply.url = url.to_owned();
        reply
    }

    pub fn post(&self, path: &str, fields: &Value) -> Reply {
        self.send("POST", &self.at(path), &[FORM], &encoded(fields))
    }

    pub fn register(&self, description: Value) -> Reply {
        let description = with(&json!({"client_name": "Chat", "redirect_uris": [CALLBACK]}), description);
        self.send("POST", &self.at("/oauth/register"), &[], &description.to_string())
    }

    pub fn client(&self) -> Client<'_> {
        self.client_with_id(self.register(json!({})).json()["client_id"].clone())
    }

    pub fn client_with_id(&self, id: Value) -> Client<'_> {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        Client { service: self, id, challenge: challenge.as_str().to_owned(), verifier: verifier.into_secret() }
    }

    pub fn browser(&self) -> Browser<'_> {
        Browser::new(Some(self))
    }

    /// It stays with one replica.
    pub fn caller(&self, token: &Value) -> HttpCaller {
        self.next_replica().caller(&[("Authorization", &format!("Bearer {}", token.as_str().unwrap()))])
    }

    pub fn user_of(&self, token: &Value) -> Value {
        self.caller(token).call("indico_whoami", json!({})).ok()["user"]["user_id"].take()
    }

    pub fn status_for(&self, token: &Value) -> u16 {
        self.caller(token).post("tools/list", json!({})).unwrap().0
    }

    /// What the server sealed: `until` and `value`.
    pub fn unseal(&self, purpose: &str, sealed: &Value) -> Value {
        let token = UntrustedToken::<Local, V4>::try_from(sealed.as_str().unwrap()).unwrap();
        let opened = LocalToken::decrypt(&key(), &token, None, Some(self.binding(purpose).as_bytes())).unwrap();
        serde_json::from_str(opened.payload()).unwrap()
    }

    pub fn seal(&self, purpose: &str, envelope: &Value) -> Value {
        let (plain, binding) = (envelope.to_string(), self.binding(purpose));
        LocalToken::encrypt(&key(), plain.as_bytes(), None, Some(binding.as_bytes())).unwrap().into()
    }

    /// The same value as if it had been sealed so many seconds earlier.
    pub fn aged(&self, purpose: &str, sealed: &Value, seconds: i64) -> Value {
        let envelope = self.unseal(purpose, sealed);
        self.seal(purpose, &with(&envelope, json!({"until": envelope["until"].as_i64().unwrap() - seconds})))
    }

    fn binding(&self, purpose: &str) -> String {
        format!("{purpose} {}/mcp {}/", self.origin, self.indico)
    }

    /// Stops the replicas, and gives what each has logged.
    pub fn logs(self) -> [String; 2] {
        self.replicas.map(|replica| {
            replica.ask_to_stop();
            replica.wait().1.join("\n")
        })
    }
}

fn key() -> SymmetricKey<V4> {
    SymmetricKey::from(&BASE64_STANDARD.decode(OAUTH_KEY).unwrap()).unwrap()
}

/// Each step takes the parameters in which it differs from the usual one.
pub struct Client<'a> {
    service: &'a Service,
    pub id: Value,
    challenge: String,
    pub verifier: String,
}

impl Client<'_> {
    pub fn page(&self, changes: Value) -> String {
        let usual = json!({
            "response_type": "code", "client_id": self.id, "redirect_uri": CALLBACK, "state": CLIENT_STATE,
            "code_challenge": self.challenge, "code_challenge_method": "S256", "resource": self.service.at("/mcp"),
        });
        self.service.at(&format!("/oauth/authorize?{}", encoded(&with(&usual, changes))))
    }

    pub fn code(&self, browser: &mut Browser) -> Value {
        query_of(&browser.signs_in(&self.page(json!({}))))["code"].take()
    }

    pub fn redeem(&self, code: &Value, changes: Value) -> Reply {
        let usual = json!({
            "grant_type": "authorization_code", "client_id": self.id, "code": code, "redirect_uri": CALLBACK,
            "code_verifier": self.verifier, "resource": self.service.at("/mcp"),
        });
        self.service.post("/oauth/token", &with(&usual, changes))
    }

    pub fn tokens(&self, browser: &mut Browser) -> Value {
        let reply = self.redeem(&self.code(browser), json!({}));
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.json()
    }

    pub fn refresh(&self, token: &Value) -> Reply {
        let fields = json!({"grant_type": "refresh_token", "client_id": self.id, "refresh_token": token});
        self.service.post("/oauth/token", &fields)
    }

    pub fn revoke(&self, token: &Value) -> Reply {
        self.service.post("/oauth/revoke", &json!({"client_id": self.id, "token": token}))
    }
}
