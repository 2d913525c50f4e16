//! One attempt at a job. Only the time inside calls counts, so a job may set up and check as it likes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use lab::{Lab, ToolResult, web};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use super::figures::Figures;
use super::front::{Front, Via, command_line};
use super::{Attempt, cpu, memory};
use crate::{Result, ensure};

/// What all attempts share.
pub struct Testbed {
    lab: Lab,
    binary: PathBuf,
    /// One history for all attempts, as a user has.
    data_dir: TempDir,
    attempts: Cell<usize>,
    shared: RefCell<HashMap<String, Value>>,
}

impl Testbed {
    pub fn new(lab: Lab, binary: &Path) -> Result<Self> {
        Ok(Self {
            lab,
            binary: binary.into(),
            data_dir: TempDir::new()?,
            attempts: Cell::new(0),
            shared: RefCell::default(),
        })
    }

    /// From now on, each round trip to Indico takes this much longer.
    pub fn set_delay(&self, milliseconds: u32) {
        self.lab.fixture("round_trip", json!({"milliseconds": milliseconds}));
    }

    pub fn attempt(&self, attempt: Attempt, via: Via, watch_memory: bool) -> Result<Figures> {
        let mut trial = Trial { watch_memory, ..self.trial(via)? };
        attempt(&mut trial)?;
        Ok(Figures { requests: trial.requests(), ..trial.figures })
    }

    pub fn trial(&self, via: Via) -> Result<Trial<'_>> {
        Ok(Trial {
            lab: &self.lab,
            number: self.attempts.replace(self.attempts.get() + 1),
            token: self.lab.token("manager").into(),
            toolsets: "default",
            url: self.lab.url().into(),
            upload_dir: String::new(),
            data_dir: self.data_dir.path().to_string_lossy().into(),
            downloads: TempDir::new()?,
            saves_files: false,
            memory_cap: None,
            earlier_requests: self.lab.requests().len(),
            testbed: self,
            via,
            watch_memory: false,
            front: None,
            agent: web::agent(),
            figures: Figures::default(),
        })
    }
}

/// Each has a newly started program, so nothing is cached from an earlier one.
pub struct Trial<'a> {
    pub lab: &'a Lab,
    /// Different for every attempt, to make titles and people unique.
    pub number: usize,
    /// The program's settings, which a job may change before its first call. The token is the manager's.
    pub token: String,
    pub toolsets: &'static str,
    pub url: String,
    pub upload_dir: String,
    pub data_dir: String,
    /// Empty at first. The command line runs in it.
    pub downloads: TempDir,
    pub saves_files: bool,
    /// The most that the program may allocate, in bytes.
    pub memory_cap: Option<usize>,
    earlier_requests: usize,
    testbed: &'a Testbed,
    via: Via,
    watch_memory: bool,
    front: Option<Front>,
    agent: ureq::Agent,
    figures: Figures,
}

impl Trial<'_> {
    /// Those that Indico has answered since the trial began, in the order in which they began.
    pub fn requests(&self) -> Vec<lab::Request> {
        let mut requests = self.lab.requests().split_off(self.earlier_requests);
        requests.sort_by(|a, b| a.started.total_cmp(&b.started));
        requests
    }

    /// From now on the program has stored settings in place of an address and a token. A server over HTTP uses none,
    /// so stdio takes its place. The folder lasts as long as what this gives.
    pub fn sign_in(&mut self) -> Result<TempDir> {
        let (folder, mut token) = (TempDir::new()?, NamedTempFile::new()?);
        std::io::Write::write_all(&mut token, std::mem::take(&mut self.token).as_bytes())?;
        self.data_dir = folder.path().to_string_lossy().into();
        self.via = if self.via == Via::Http { Via::Stdio } else { self.via };
        let url = std::mem::take(&mut self.url);
        let login = self.program().args(["login", &url, "--with-token"]).stdin(token.reopen()?).output()?;
        ensure(login.status.success(), String::from_utf8_lossy(&login.stderr))?;
        self.earlier_requests = self.lab.requests().len();
        Ok(folder)
    }

    /// Over HTTP nothing is saved, so a job that saves files takes stdio in its place.
    pub fn allow_saving(&mut self) {
        self.saves_files = true;
        self.via = if self.via == Via::Http { Via::Stdio } else { self.via };
    }

    /// The program and the plain routes then have the token of someone who manages nothing.
    pub fn as_reader(&mut self) -> &mut Self {
        self.token = self.lab.token("reader").into();
        self
    }

    pub fn is_over_http(&self) -> bool {
        self.via == Via::Http
    }

    /// The figures since they were last taken, without the requests.
    pub fn take_figures(&mut self) -> Figures {
        std::mem::take(&mut self.figures)
    }

    /// A fixture that is too slow to build for every attempt, and so must be left as it was.
    pub fn shared_fixture(&self, name: &str, arguments: Value) -> Value {
        let mut shared = self.testbed.shared.borrow_mut();
        shared.entry(format!("{name}{arguments}")).or_insert_with(|| self.lab.fixture(name, arguments)).clone()
    }

    /// For a request to Indico that only prepares the job.
    pub fn off_the_record<T>(&mut self, prepare: impl FnOnce() -> T) -> T {
        let outcome = prepare();
        self.earlier_requests = self.lab.requests().len();
        outcome
    }

    /// Forgets the calls so far, which only prepared the job, and ends their program.
    pub fn start_over(&mut self) {
        (self.front, self.figures) = Default::default();
        self.off_the_record(|| ());
    }

    /// Repeats a step on the same running program, and keeps the figures of the one of median duration.
    pub fn median_of(&mut self, times: usize, step: impl Fn(&mut Self) -> Result) -> Result {
        let steps = (0..times).map(|_| step(self).map(|()| self.take_figures()));
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let memory = steps.last().and_then(|last| last.memory);
        self.figures = Figures { memory, ..Figures::median(steps).unwrap_or_default() };
        Ok(())
    }

    /// Calls a tool, named without its `indico_`.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        self.front = self.front.take().or_else(|| Front::start(self.via, self.program()));
        if self.front.is_none() {
            return Ok(serde_json::from_str(&self.run(
                self.program().current_dir(&self.downloads).args(command_line(tool, &arguments)).arg("--json"),
            )?)?);
        }
        let call = json!({"name": format!("indico_{tool}"), "arguments": arguments});
        let result = ToolResult::from(self.request("tools/call", call)?);
        ensure(!result.is_error, format!("{tool}: {}", result.text))?;
        self.figures.result_bytes += result.text.len();
        // A result with images has its JSON only as text.
        Ok(if result.structured.is_null() { serde_json::from_str(&result.text)? } else { result.structured })
    }

    /// Calls a listing tool, following its cursors, and gives the items under `key`.
    pub fn list(&mut self, tool: &str, key: &str, mut arguments: Value) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        loop {
            let page = self.call(tool, arguments.clone())?;
            items.extend(page[key].as_array().into_iter().flatten().cloned());
            if page["next_cursor"].is_null() {
                return Ok(items);
            }
            arguments["cursor"] = page["next_cursor"].clone();
        }
    }

    /// Starts the program, on the clock, and gives the text that names its tools.
    pub fn start_and_list_tools(&mut self) -> Result<String> {
        let started = Instant::now();
        self.front = Front::start(self.via, self.program());
        self.figures.time += started.elapsed();
        if self.front.is_none() {
            return self.run(self.program().arg("--help"));
        }
        let listing = self.request("tools/list", json!({}))?.to_string();
        self.figures.result_bytes += listing.len();
        Ok(listing)
    }

    pub fn indico_cli(&mut self, subcommand: &str, arguments: Value) -> Result<String> {
        let settings = [("INDICO_BASE_URL", self.lab.url()), ("INDICO_API_TOKEN", &self.token)];
        self.run(
            lab::program(lab::tool("indico-cli").join("bin/indico-cli"), &settings)
                .args(command_line(subcommand, &arguments)),
        )
    }

    /// Runs one of poppler's programs, such as `pdftotext`, and gives what it prints.
    pub fn poppler(&mut self, program: &str, arguments: &[&str], file: &Path) -> Result<Vec<u8>> {
        static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| lab::tool("poppler").join("bin"));
        let mut command = Command::new(FOLDER.join(program));
        // Without this, `pdftotext` writes a file.
        self.output_of(command.args(arguments).arg(file).args((program == "pdftotext").then_some("-")))
    }

    /// A plain route's download, from a whole address into a file that goes when it is dropped.
    pub fn download(&mut self, url: &str) -> Result<NamedTempFile> {
        let (mut file, started) = (NamedTempFile::new()?, Instant::now());
        let reply = self.agent.get(url).header("Authorization", format!("Bearer {}", self.token)).call()?;
        ensure(reply.status() == 200, format!("{url} answered {}", reply.status()))?;
        std::io::copy(&mut reply.into_body().into_reader(), &mut file)?;
        self.figures.time += started.elapsed();
        Ok(file)
    }

    /// One request of a plain route: a GET, or a POST if there is a form. Parsing the reply is not timed.
    pub fn plain(&mut self, path: &str, form: Option<&[(&str, &str)]>) -> Result<Value> {
        let url = format!("{}{path}", self.lab.url());
        let (bearer, ajax) = (format!("Bearer {}", self.token), "XMLHttpRequest");
        let started = Instant::now();
        let (status, text) = web::read(match form {
            None => self.agent.get(url).header("Authorization", bearer).header("X-Requested-With", ajax).call(),
            Some(form) => {
                let request = self.agent.post(url).header("Authorization", bearer).header("X-Requested-With", ajax);
                request.send_form(form.iter().copied())
            }
        })?;
        self.figures.time += started.elapsed();
        ensure(status == 200, format!("{path} answered {status}"))?;
        Ok(serde_json::from_str(&text)?)
    }

    /// As [`Self::plain`], for a POST of JSON.
    pub fn plain_json(&mut self, path: &str, body: &Value) -> Result {
        let request = self.agent.post(format!("{}{path}", self.lab.url())).content_type("application/json");
        let started = Instant::now();
        let (status, _) =
            web::read(request.header("Authorization", format!("Bearer {}", self.token)).send(body.to_string()))?;
        self.figures.time += started.elapsed();
        ensure(status == 200, format!("{path} answered {status}"))
    }

    /// The one number that a query gives.
    pub fn count(&self, query: &str) -> Result<usize> {
        let rows = self.lab.sql(&format!("select ({query}) as number"));
        Ok(serde_json::from_value(rows.first().map(|row| row["number"].clone()).unwrap_or_default())?)
    }

    pub fn program(&self) -> Command {
        let settings = [
            ("INDICO_URL", &*self.url),
            ("INDICO_TOKEN", &self.token),
            ("INDICO_TOOLSETS", self.toolsets),
            ("INDICO_ALLOW_DELETE", if self.toolsets == "all" { "1" } else { "" }),
            ("INDICO_UPLOAD_DIR", &self.upload_dir),
            ("INDICO_DOWNLOAD_DIR", self.downloads.path().to_str().filter(|_| self.saves_files).unwrap_or_default()),
            ("INDICO_DATA_DIR", &self.data_dir),
        ];
        let Some(cap) = self.memory_cap else { return lab::program(&self.testbed.binary, &settings) };
        let mut capped = lab::program("sh", &settings);
        capped.args(["-c", &format!(r#"ulimit -d {} && exec "$0" "$@""#, cap / 1024)]).arg(&self.testbed.binary);
        // Each worker thread's stack counts towards the cap.
        capped.env("TOKIO_WORKER_THREADS", "2");
        capped
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let mut front = self.front.take().ok_or("no server is running")?;
        let (pid, used) = (front.pid(), cpu::of_server(front.pid()));
        let mut response = self.timed(Instant::now(), pid, 1, || front.request(method, params));
        self.figures.cpu += cpu::of_server(pid).saturating_sub(used);
        self.front = Some(front);
        ensure(response["error"].is_null(), &response["error"])?;
        Ok(response["result"].take())
    }

    fn run(&mut self, command: &mut Command) -> Result<String> {
        Ok(String::from_utf8(self.output_of(command)?)?)
    }

    fn output_of(&mut self, command: &mut Command) -> Result<Vec<u8>> {
        let (used, started) = (cpu::of_ended_commands(), Instant::now());
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let output = self.timed(started, child.id(), 1, || child.wait_with_output())?;
        self.figures.cpu += cpu::of_ended_commands() - used;
        ensure(output.status.success(), String::from_utf8_lossy(&output.stderr))?;
        self.figures.result_bytes += output.stdout.len();
        Ok(output.stdout)
    }

    /// Counts work that makes `calls` calls to the process `pid`.
    pub fn timed<T>(&mut self, started: Instant, pid: u32, calls: usize, call: impl FnOnce() -> T) -> T {
        let (outcome, memory) = if self.watch_memory { memory::watch(pid, call) } else { (call(), None) };
        self.figures.time += started.elapsed();
        self.figures.calls += calls;
        self.figures.memory = self.figures.memory.max(memory);
        outcome
    }
}
