//! Holds off Ctrl-C and its like while jobs run, so that they can be ended first. At other times they act as usual.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// How many jobs are running; `None` until the first one installs the handlers.
static JOBS: Mutex<Option<usize>> = Mutex::new(None);

pub struct Watch(());

impl Watch {
    pub fn begin() -> io::Result<Self> {
        let mut jobs = JOBS.lock().unwrap_or_else(PoisonError::into_inner);
        if jobs.is_none() {
            for signal in [SIGINT, SIGTERM] {
                flag::register_conditional_default(signal, Arc::clone(&IDLE))?;
                flag::register(signal, Arc::clone(&INTERRUPTED))?;
            }
        }
        *jobs.get_or_insert(0) += 1;
        IDLE.store(false, Ordering::SeqCst);
        Ok(Self(()))
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::SeqCst)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(jobs) = JOBS.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            *jobs -= 1;
            IDLE.store(*jobs == 0, Ordering::SeqCst);
        }
    }
}
