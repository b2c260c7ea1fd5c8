//! The long jobs that the room has started: the Router's turns, and runs.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub struct Crew(Mutex<Vec<Job>>);

struct Job {
    journey: String,
    halt: Box<dyn Fn() + Send>,
    thread: JoinHandle<()>,
}

impl Crew {
    /// `halt` makes `work` end soon.
    pub fn start(&self, journey: String, work: impl FnOnce() + Send + 'static, halt: impl Fn() + Send + 'static) {
        let mut jobs = self.jobs();
        jobs.retain(|job| !job.thread.is_finished());
        jobs.push(Job { journey, halt: Box::new(halt), thread: thread::spawn(work) });
    }

    /// Returns once its hosts have ended, and says whether any job was running.
    pub fn stop(&self, journey: &str) -> bool {
        let found = self.jobs().extract_if(.., |job| job.journey == journey).collect();
        end(found)
    }

    pub fn stop_all(&self) {
        let all = std::mem::take(&mut *self.jobs());
        end(all);
    }

    fn jobs(&self) -> MutexGuard<'_, Vec<Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn end(mut jobs: Vec<Job>) -> bool {
    jobs.retain(|job| !job.thread.is_finished());
    jobs.iter().for_each(|job| (job.halt)());
    let was_running = !jobs.is_empty();
    // A job that panicked has ended too.
    jobs.into_iter().for_each(|job| drop(job.thread.join()));
    was_running
}
