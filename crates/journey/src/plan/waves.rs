//! Waves follow from dependencies. Tasks whose scopes overlap never share one.

use std::collections::BTreeSet;

use super::Task;
use crate::scope;

/// Tasks on or behind a cycle are left out.
pub fn arrange(tasks: &[Task]) -> Vec<Vec<String>> {
    let mut pending: BTreeSet<&String> = tasks.iter().map(|task| &task.id).collect();
    let mut waves = Vec::new();
    loop {
        let mut wave: Vec<&Task> = Vec::new();
        for task in tasks.iter().filter(|task| pending.contains(&task.id)) {
            let is_free = !task.depends_on.iter().any(|id| pending.contains(id));
            if is_free && !wave.iter().any(|other| scope::overlap(&other.writes.scope, &task.writes.scope)) {
                wave.push(task);
            }
        }
        if wave.is_empty() {
            return waves;
        }
        for task in &wave {
            pending.remove(&task.id);
        }
        waves.push(wave.iter().map(|task| task.id.clone()).collect());
    }
}

/// One dependency cycle among the tasks that found no wave; empty if there is none.
pub fn cycle<'a>(tasks: &'a [Task], waves: &[Vec<String>]) -> Vec<&'a str> {
    let placed: BTreeSet<&String> = waves.iter().flatten().collect();
    let stuck: Vec<&Task> = tasks.iter().filter(|task| !placed.contains(&task.id)).collect();
    let mut path = Vec::new();
    let mut next = stuck.first();
    while let Some(task) = next {
        if let Some(start) = path.iter().position(|id| *id == task.id) {
            return path.split_off(start);
        }
        path.push(task.id.as_str());
        next = stuck.iter().find(|other| task.depends_on.contains(&other.id));
    }
    Vec::new()
}
