//! Running the program as a person would: in a pipe, or on a terminal.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::{PROGRAM, Value};

/// Gives its arguments a terminal, and passes on what appears there.
const ON_A_TERMINAL: &str = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/// The same, and types each answer once its question has appeared.
const IN_CONVERSATION: &str = r#"
import json, os, pty, sys, termios, time
child, terminal = pty.fork()
if not child:
    os.execvp(sys.argv[2], sys.argv[2:])
script, unread = json.loads(sys.argv[1]), b""
try:
    while shown := os.read(terminal, 4096):
        os.write(1, shown)
        unread += shown
        if script and script[0][0].encode() in unread:
            question, answer = script.pop(0)
            for _ in range(100 if "unseen" in question else 0):
                time.sleep(0.05 if termios.tcgetattr(terminal)[3] & termios.ECHO else 0)
            os.write(terminal, answer.encode() + b"\n")
            unread = b""
except OSError:
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"#;

pub struct Person {
    settings: Vec<(&'static str, String)>,
    folder: PathBuf,
}

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Person {
    pub fn without_settings() -> Self {
        Self { settings: vec![("TERM", "xterm".to_owned()), ("NO_COLOR", "1".to_owned())], folder: ".".into() }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.settings.push((name, value.to_string()));
        self
    }

    pub fn inside(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// `line` is what follows the program's name in a shell.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", &format!("exec \"$0\" {line}"), PROGRAM]);
        command
    }

    pub fn runs(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn gets(&self, line: &str) -> Value {
        let ran = self.runs(line);
        assert_eq!(ran.code, Some(0), "{line}: {}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// Gives the message.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32) -> String {
        let ran = self.runs(line);
        assert_eq!((ran.code, ran.out.as_str()), (Some(code), ""), "{line}: {}", ran.err);
        ran.err
    }

    /// All that a terminal of 120 columns is sent.
    pub fn sees(&self, line: &str) -> String {
        self.sees_in(120, line)
    }

    pub fn sees_in(&self, columns: usize, line: &str) -> String {
        let script = format!("stty cols {columns} rows 40; exec \"$0\" {line}");
        let output = self.program("python3").args(["-c", ON_A_TERMINAL, "sh", "-c", &script, PROGRAM]).output();
        Ran::from(output.unwrap()).out.replace("\r\n", "\n")
    }

    /// `script` has the end of each question, and its answer.
    pub fn converses(&self, line: &str, script: &[(&str, &str)]) -> Ran {
        let (script, shell) =
            (serde_json::json!(script).to_string(), format!("exec timeout --foreground 120 \"$0\" {line}"));
        let mut python = self.program("python3");
        python.args(["-c", IN_CONVERSATION, &script, "sh", "-c", &shell, PROGRAM]).output().unwrap().into()
    }

    fn program(&self, name: &str) -> Command {
        let settings: Vec<_> = self.settings.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let mut command = lab::program(name, &settings);
        command.current_dir(&self.folder);
        command
    }
}
