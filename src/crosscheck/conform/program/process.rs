//! One run of a program. Each of its pipes has a thread, so that nothing it does or omits can block the caller.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Weak};
use std::thread::{self, Builder, JoinHandle};
use std::time::{Duration, Instant};

use super::log::Log;
use crate::{Error, Result};

/// At most this many lines wait to be read. A program that prints faster is slowed down.
pub const QUEUE: usize = 2;
/// Several times the longest answer to a case.
const MAX_LINE: u64 = 16_000_000;
/// What a pipe holds on Linux, so one read empties it.
const PIPE_BYTES: usize = 1 << 16;

/// A line of standard output.
pub struct OutputLine {
    pub text: Vec<u8>,
    /// Whether this is only a piece of a line that is too long.
    pub is_cut: bool,
}

/// Dropping it ends the program and, on Unix, everything in its process group.
pub struct Process {
    child: Child,
    _group: Group,
    requests: Option<Sender<Vec<u8>>>,
    pub lines: Receiver<OutputLine>,
    errors: JoinHandle<()>,
    /// The thread that reads standard error stops once this is gone.
    _alive: Arc<()>,
}

impl Process {
    pub fn start(words: &[OsString], log: &Log) -> Result<Self> {
        let (name, arguments) = words.split_first().ok_or_else(|| Error::input("there is no command to run"))?;
        let cannot_start = |cause| Error::Input(format!("cannot start {}: {cause}", name.display()));
        let mut command = Command::new(name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let group = Group::around(&mut command).map_err(cannot_start)?;
        let mut child = command.spawn().map_err(cannot_start)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");

        // A limit on memory or on processes can refuse a thread, and `thread::spawn` would then panic.
        let (requests, pending) = channel::<Vec<u8>>();
        let send = move || pending.iter().try_for_each(|request| stdin.write_all(&request));
        Builder::new().spawn(send).map_err(cannot_start)?;
        let (sender, lines) = sync_channel(QUEUE);
        Builder::new().spawn(move || forward_lines(stdout, &sender)).map_err(cannot_start)?;
        let (log, alive) = (log.clone(), Arc::new(()));
        let watch = Arc::downgrade(&alive);
        let errors = Builder::new().spawn(move || record(stderr, &log, &watch)).map_err(cannot_start)?;
        Ok(Self { child, _group: group, requests: Some(requests), lines, errors, _alive: alive })
    }

    pub fn send(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        // A program that no longer reads shows that by crashing or by timing out.
        self.requests.as_ref().and_then(|requests| requests.send(line).ok());
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Closes the program's input, and gives it this long to end and to have its last words logged.
    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        self.requests = None;
        let start = Instant::now();
        while !(self.status().is_some() && self.errors.is_finished()) && start.elapsed() < patience {
            thread::sleep(Duration::from_millis(1));
        }
        self.status()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn forward_lines(output: impl Read, lines: &SyncSender<OutputLine>) {
    let (mut output, mut was_cut) = (BufReader::with_capacity(PIPE_BYTES, output), false);
    loop {
        let mut text = Vec::new();
        let Ok(length @ 1..) = (&mut output).take(MAX_LINE).read_until(b'\n', &mut text) else { return };
        let goes_on = length as u64 == MAX_LINE && !text.ends_with(b"\n");
        if lines.send(OutputLine { text, is_cut: std::mem::replace(&mut was_cut, goes_on) || goes_on }).is_err() {
            return;
        }
    }
}

fn record(mut output: impl Read, log: &Log, alive: &Weak<()>) {
    let mut buffer = vec![0; PIPE_BYTES];
    while let (Ok(length @ 1..), 1..) = (output.read(&mut buffer), alive.strong_count()) {
        log.record(&buffer[..length]);
    }
}

/// A new process group, led by a shell that kills the group when its input closes. That happens however we end, so
/// even an interrupt or a kill leaves nothing behind.
struct Group(Option<Child>);

impl Group {
    #[cfg(unix)]
    fn around(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        let leader = leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id() as i32);
        Ok(Self(Some(leader)))
    }

    #[cfg(not(unix))]
    fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the leader's input first.
        self.0.as_mut().and_then(|leader| leader.wait().ok());
    }
}
