//! How a program's signal handler and the writing of files take turns. The library installs no handler itself.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use crate::{Error, Monitor, Result};

/// Flags for a program that writes one batch at a time.
///
/// Its handler first stores the signal in `signal`, and then ends the process if `may_end` is set. If that is not set,
/// the batch is undone or completed, and the program should end once the job returns.
pub struct Interrupts {
    /// The signal that has arrived, or 0.
    pub signal: Arc<AtomicUsize>,
    /// Whether the process can end now without leaving a temporary file, or only some of its outputs.
    pub may_end: Arc<AtomicBool>,
}

/// The flags of this process.
pub static INTERRUPTS: LazyLock<Interrupts> =
    LazyLock::new(|| Interrupts { signal: Arc::default(), may_end: Arc::new(AtomicBool::new(true)) });

/// While it lives, a signal waits for temporary files to be cleared away.
pub(super) struct Hold(());

impl Hold {
    pub fn begin() -> Result<Self> {
        // The handler uses the flags in the opposite order, so at least one side sees the other.
        INTERRUPTS.may_end.store(false, SeqCst);
        let hold = Self(());
        poll(&Monitor::default()).map(|()| hold)
    }

    /// Fails if a signal has been kept waiting, so that it does not wait for the whole job.
    pub fn end(self) -> Result<()> {
        drop(self);
        poll(&Monitor::default())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        INTERRUPTS.may_end.store(true, SeqCst);
    }
}

/// Fails once a signal has arrived or the job has been cancelled.
pub(super) fn poll(monitor: &Monitor) -> Result<()> {
    if INTERRUPTS.signal.load(SeqCst) == 0 { Ok(monitor.poll()?) } else { Err(Error::Interrupted) }
}
