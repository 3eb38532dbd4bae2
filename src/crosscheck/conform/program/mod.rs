//! A solver that is another program: a line of JSON goes to its standard input, and one comes back.

mod log;
mod process;

use std::ffi::OsString;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use self::log::Log;
use self::process::{OutputLine, Process};
use super::reply::{Reason, Reply, means_to_answer};
use crate::crosscheck::cases::Problem;
use crate::{Error, Monitor, Result};

/// How often a wait for a reply looks for a cancellation, or for the end of the program.
const POLL: Duration = Duration::from_millis(20);
/// How long the output of a program that has ended may take to arrive.
const GRACE: Duration = Duration::from_millis(300);
/// How long a program may take to end once it has no more input.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// The run gives up after this many timeouts in a row, if the program has never replied,
const PATIENCE_AT_FIRST: usize = 3;
/// and otherwise after this many.
const PATIENCE: usize = 16;

/// A solver that runs as a child process.
pub struct Program {
    command: Vec<OsString>,
    timeout: Duration,
    monitor: Monitor,
    process: Option<Process>,
    log: Log,
    has_replied: bool,
    timeouts_in_a_row: usize,
}

impl Program {
    /// It is started when it is first asked, and again after a crash or a timeout.
    pub fn new(command: Vec<OsString>, timeout: Duration, monitor: Monitor) -> Self {
        Self { command, timeout, monitor, process: None, log: Log::default(), has_replied: false, timeouts_in_a_row: 0 }
    }

    /// Sends one case and waits for the reply. Only a program that cannot be started, or a cancellation, is an error.
    pub fn ask(&mut self, problem: &Problem) -> Result<Reply> {
        let patience = if self.has_replied { PATIENCE } else { PATIENCE_AT_FIRST };
        if self.timeouts_in_a_row >= patience {
            return Ok(Reply::none(Reason::Skipped, format!("not asked, after {patience} timeouts in a row")));
        }
        self.log.begin_case(&problem.id);
        let mut process = self.process.take().map_or_else(|| Process::start(&self.command, &self.log), Ok)?;
        let reply = self.exchange(&mut process, problem)?;
        match &reply {
            Reply::None(none) if none.reason == Reason::Timeout => self.timeouts_in_a_row += 1,
            Reply::None(none) if none.reason == Reason::Crash => self.timeouts_in_a_row = 0,
            _ => {
                self.process = Some(process);
                self.has_replied = true;
                self.timeouts_in_a_row = 0;
            }
        }
        Ok(reply)
    }

    fn exchange(&self, process: &mut Process, problem: &Problem) -> Result<Reply> {
        // Whatever came before the question is no answer to it.
        process.lines.try_iter().take(process::QUEUE + 1).for_each(|line| self.log.record(&line.text));
        process.send(serde_json::to_vec(problem).map_err(Error::input)?);
        let (start, mut ended) = (Instant::now(), None);
        while ended.map_or(start.elapsed() < self.timeout, |at: Instant| at.elapsed() < GRACE) {
            self.monitor.poll()?;
            match process.lines.recv_timeout(POLL) {
                Ok(line) => match reply_in(&line, problem) {
                    Some(reply) => return Ok(reply),
                    None => self.log.record(&line.text),
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(self.crash(process)),
            }
            // A child of the program may keep its output open, so the end of the output is not the only sign.
            ended = ended.or_else(|| process.status().map(|_| Instant::now()));
        }
        if ended.is_some() {
            return Ok(self.crash(process));
        }
        let hint = if self.has_replied { "" } else { "; does it flush its output after each line?" };
        Ok(Reply::none(Reason::Timeout, format!("no reply in {:?}{hint}{}", self.timeout, self.log.last_words())))
    }

    fn crash(&self, process: &mut Process) -> Reply {
        let how =
            process.wait(GRACE).map_or_else(|| "closed its output".to_owned(), |status| format!("ended ({status})"));
        Reply::none(Reason::Crash, format!("the program {how}{}", self.log.last_words()))
    }

    /// Ends the program, and returns what it printed besides its replies.
    pub fn finish(mut self) -> Vec<u8> {
        if let Some(mut process) = self.process.take() {
            process.wait(TIME_TO_EXIT);
        }
        self.log.contents()
    }
}

fn reply_in(line: &OutputLine, problem: &Problem) -> Option<Reply> {
    // A progress bar may have been drawn on the same line.
    let text = line.text.trim_ascii().rsplit(|&byte| byte == b'\r').next()?;
    if !line.is_cut {
        return Reply::from_json(text, problem);
    }
    means_to_answer(&String::from_utf8_lossy(text), problem)
        .then(|| Reply::none(Reason::Garbage, "the reply is longer than 16 MB"))
}
