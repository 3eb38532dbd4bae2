//! Runs a job without the GIL, while the calling thread listens for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use dsverify::checker::Observer;
use dsverify::{Error, Monitor, Result};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for std::result::Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.into() {
            Error::Input(cause) => PyValueError::new_err(cause),
            Error::Unfinished(cause) => PyRuntimeError::new_err(cause),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        })
    }
}

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// Lets a job run Python code on the thread that called it, which is the only one that Ctrl-C reaches.
pub struct Caller(Sender<Errand>);

impl Caller {
    /// An exception ends the job, and is raised to its caller.
    pub fn ask<R: Send + 'static>(&self, errand: impl FnOnce(Python) -> PyResult<R> + Send + 'static) -> Result<R> {
        let (reply, answer) = mpsc::channel();
        self.0.send(Box::new(move |py| errand(py).map(|value| reply.send(value).unwrap_or(())))).ok();
        answer.recv().map_err(|_| Error::Interrupted)
    }
}

#[derive(Default)]
struct Cancellation(AtomicBool);

impl Observer for Cancellation {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone)]
pub struct Worker(Arc<ThreadPool>);

impl Worker {
    pub fn new(threads: Option<usize>) -> PyResult<Self> {
        if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
            return Err(PyValueError::new_err("threads must be between 1 and 1024"));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        pool.map(|pool| Self(Arc::new(pool))).map_err(|error| PyRuntimeError::new_err(error.to_string()))
    }

    /// The pool of the last call, if that had the same settings. A forked child has none of its parent's threads.
    pub fn shared(threads: Option<usize>) -> PyResult<Self> {
        static LAST: Mutex<Option<(u32, Option<usize>, Worker)>> = Mutex::new(None);
        let (mut last, process) = (LAST.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        std::mem::forget(last.take_if(|last| last.0 != process));
        let worker =
            last.take().filter(|last| last.1 == threads).map_or_else(|| Self::new(threads), |last| Ok(last.2))?;
        Ok(last.insert((process, threads, worker)).2.clone())
    }

    pub fn run<R: Send>(&self, py: Python, job: impl FnOnce(&Monitor, &Caller) -> Result<R> + Send) -> PyResult<R> {
        let cancellation = Arc::new(Cancellation::default());
        let (monitor, mut outcome) = (Monitor::new(cancellation.clone()), Err(Error::Interrupted));
        py.detach(|| {
            self.0.in_place_scope(|scope| {
                let ((sender, errands), outcome) = (mpsc::channel::<Errand>(), &mut outcome);
                scope.spawn(move |_| *outcome = job(&monitor, &Caller(sender)));
                loop {
                    let attended = match errands.recv_timeout(SIGNAL_INTERVAL) {
                        Ok(errand) => Python::attach(errand),
                        Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                        Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
                    };
                    attended.inspect_err(|_| cancellation.0.store(true, Ordering::Relaxed))?;
                }
            })
        })?;
        outcome.or_raise()
    }
}
