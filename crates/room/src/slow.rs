//! An answer that takes seconds, because it starts hosts. A screen gets the last one at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

#[derive(Default)]
pub struct Slow(Arc<Mutex<Known>>);

#[derive(Clone, Default, Serialize)]
pub struct Known {
    pub checking: bool,
    pub answer: Option<Value>,
    pub error: Option<String>,
}

impl Slow {
    /// The first call starts the search.
    pub fn known(&self, find: impl FnOnce() -> Result<Value> + Send + 'static) -> Known {
        let is_new = matches!(*held(&self.0), Known { answer: None, error: None, .. });
        if is_new {
            self.renew(find);
        }
        held(&self.0).clone()
    }

    pub fn renew(&self, find: impl FnOnce() -> Result<Value> + Send + 'static) {
        if std::mem::replace(&mut held(&self.0).checking, true) {
            return;
        }
        let known = Arc::clone(&self.0);
        thread::spawn(move || {
            let found = find();
            let error = found.as_ref().err().map(|error| format!("{error:#}"));
            *held(&known) = Known { checking: false, answer: found.ok(), error };
        });
    }
}

fn held(known: &Mutex<Known>) -> MutexGuard<'_, Known> {
    known.lock().unwrap_or_else(PoisonError::into_inner)
}
