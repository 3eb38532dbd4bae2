//! How the command ends on a signal: at once, unless files are being written, which are first undone or completed.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::Ordering;

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

use crate::formats::INTERRUPTS;

/// Installs the handlers, for the rest of the process's life.
pub(super) fn install() -> io::Result<()> {
    for signal in ending_signals() {
        flag::register_usize(signal, INTERRUPTS.signal.clone(), signal as usize)?;
        flag::register_conditional_default(signal, INTERRUPTS.may_end.clone())?;
    }
    // With any handler, a write past `ulimit -f` is an error like a full disk.
    #[cfg(unix)]
    flag::register(signal::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}

/// Ends the process by the signal that arrived while files were being written, if one did.
pub(super) fn end_if_signalled() {
    let signal = INTERRUPTS.signal.load(Ordering::SeqCst);
    if signal != 0 {
        low_level::emulate_default_handler(signal as c_int).ok();
    }
}

/// What a terminal or a scheduler ends a job with, less the signals that `nohup` or a shell has told us to ignore.
fn ending_signals() -> Vec<c_int> {
    #[cfg(unix)]
    if let Some(ignored) = ignored_signals() {
        let all = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGQUIT, signal::SIGXCPU];
        return all.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0).collect();
    }
    vec![signal::SIGINT, signal::SIGTERM]
}

/// A mask in which bit s − 1 stands for signal s. Only Linux tells.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}
