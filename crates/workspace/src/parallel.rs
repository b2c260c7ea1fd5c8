//! Uses the other cores while git runs, and for work that grows with the number of uncommitted files.

use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// With fewer items than this, a thread costs more than it saves.
const MANY: usize = 256;
const MOST_THREADS: usize = 4;

/// Runs `here` on this thread and `aside` on another, or afterwards if no thread can be had.
pub fn join<A, B: Send>(here: impl FnOnce() -> A, aside: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, &aside);
        let done = here();
        match other {
            Ok(other) => (done, other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))),
            Err(_) => (done, aside()),
        }
    })
}

/// Hands out the items in batches, so that a thread that starts late, or not at all, delays nothing.
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let helpers = (items.len() / MANY).min(MOST_THREADS - 1);
    let batches = Mutex::new(items.chunks_mut(MANY / 4));
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).flatten().for_each(&work);
    thread::scope(|scope| {
        for _ in 0..helpers {
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
