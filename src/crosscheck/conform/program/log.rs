//! What a program prints besides its replies, up to a limit.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_LOG: usize = 1_000_000;
/// The end of the output is kept apart, for the message about a crash.
const TAIL: usize = 1000;

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    text: Vec<u8>,
    dropped: usize,
    /// Goes before the next output.
    heading: String,
    tail: Vec<u8>,
}

impl Log {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_case(&self, id: &str) {
        let mut kept = self.kept();
        kept.heading = format!("[{id}]\n");
        kept.tail.clear();
    }

    pub fn record(&self, output: &[u8]) {
        let kept = &mut *self.kept();
        for bytes in [std::mem::take(&mut kept.heading).as_bytes(), output] {
            let fitting = bytes.len().min(MAX_LOG - kept.text.len());
            kept.text.extend_from_slice(&bytes[..fitting]);
            kept.dropped += bytes.len() - fitting;
        }
        kept.tail.extend_from_slice(&output[output.len().saturating_sub(TAIL)..]);
        kept.tail.drain(..kept.tail.len().saturating_sub(TAIL));
    }

    /// The last line printed during this case, as the end of a sentence.
    pub fn last_words(&self) -> String {
        let tail = String::from_utf8_lossy(&self.kept().tail).into_owned();
        tail.trim().lines().next_back().map_or_else(String::new, |line| format!("; it last printed: {line}"))
    }

    pub fn contents(&self) -> Vec<u8> {
        let kept = self.kept();
        let note =
            if kept.dropped > 0 { format!("\n[{} more bytes were not kept]\n", kept.dropped) } else { String::new() };
        [&kept.text, note.as_bytes()].concat()
    }
}
