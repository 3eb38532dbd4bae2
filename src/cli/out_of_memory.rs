//! How the command ends when `ulimit` refuses an allocation that the budget did not foresee: with exit 2 and the size.

use std::io::{self, Write};
use std::panic;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGABRT;
use signal_hook::{flag, low_level};

use super::Status;
use crate::memory;

const EXIT_CODE: i32 = Status::BadInput as i32;

/// Installs the handlers, for the rest of the process's life, if its memory is limited.
pub(super) fn install() -> io::Result<()> {
    if !memory::allocations_can_fail() {
        return Ok(());
    }
    // Rust's own collections print the size and abort.
    flag::register_conditional_shutdown(SIGABRT, EXIT_CODE, Arc::new(AtomicBool::new(true)))?;
    // faer's matrices panic instead.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.payload_as_str().and_then(refused_bytes) {
        Some(bytes) => {
            let size = memory::readable(bytes);
            writeln!(io::stderr(), "error: the job needs another {size} of memory, which its limit does not allow")
                .ok();
            low_level::exit(EXIT_CODE)
        }
        None => usual_hook(panic),
    }));
    Ok(())
}

/// The size in a message of faer's such as `AllocError { layout: Layout { size: 64, align: 8 } }`.
fn refused_bytes(message: &str) -> Option<f64> {
    let (_, rest) = message.split_once("AllocError { layout: Layout { size: ")?;
    rest.split_once(',')?.0.parse().ok()
}
