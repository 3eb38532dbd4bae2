//! Running the command in a scratch folder.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dsverify");

/// A folder that is removed at the end of the test. Commands run inside it, so file names can be relative.
pub struct Folder(TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `dsverify` with the words of `line`.
    pub fn run(&self, line: &str) -> Outcome {
        self.run_words(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_words(&self, words: &[&str]) -> Outcome {
        self.outcome(Command::new(BINARY).args(words))
    }

    /// Runs a shell script in which `dsverify` is the command under test.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        self.outcome(Command::new("sh").args(["-c", &format!(r#"dsverify() {{ "$0" "$@"; }}; {script}"#), BINARY]))
    }

    /// What the subfolder holds, hidden files included, in order.
    pub fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = self.path(subfolder).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn outcome(&self, command: &mut Command) -> Outcome {
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// What `--json` printed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }

    /// Asserts exit code 2, with a message that contains `cause`.
    #[track_caller]
    pub fn is_refused(&self, cause: &str) {
        let Self { code, stdout, stderr } = self;
        assert_eq!(*code, 2, "{stdout}{stderr}");
        assert!(stderr.contains(cause), "{cause:?} is not in: {stderr}");
    }
}
