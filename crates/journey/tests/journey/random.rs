//! Random commands, from an agent and an owner who both do anything at any time.

use bearing_journey::rules::{Candidate, Command, Journey, Ruling, decide};
use bearing_journey::{
    By, Ending, Event, Independence, Judgement, Keyword, LeaseState, Next, Outcome, Plan, Report, Review, Role, Run,
    State, TaskState,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::DESIGN;
use crate::grammar::plan_of;

const TASKS: [(&str, &str); 3] = [("", "tests\n- kind: tests"), ("T1", "src"), ("", "web")];
const FILES: [&str; 4] = ["tests/a.test.js", "src/a.js", "web/a.js", "db/stray.sql"];

/// Each cadence with each assurance, and each of those again with an amended task.
fn plans() -> Vec<Plan> {
    let mut plans = Vec::new();
    for cadence in ["at-end", "per-wave", "per-slice"] {
        for roles in ["none", "park-ranger", "test-engineer, surveyor"] {
            let text = plan_of(&format!("- review_cadence: {cadence}\n- required_assurance: {roles}"), &TASKS);
            plans.extend([text.clone(), text.replace("`t3`", "`t3 --more`")].map(|text| Plan::read(&text, DESIGN)));
        }
    }
    plans
}

#[derive(Clone)]
struct World<'a> {
    state: State,
    plan: &'a Plan,
    candidate: Candidate,
    history: Vec<(By, Event)>,
}

impl World<'_> {
    fn journey(&self) -> Journey<'_> {
        Journey { state: &self.state, plan: self.plan }
    }

    fn run(&mut self, command: Command) -> bool {
        let by = command.by();
        let Ok(events) = decide(&self.state, self.plan, command) else { return false };
        for event in events {
            if let Event::Moved { tasks, to, .. } = &event {
                assert!(tasks.iter().all(|id| self.journey().successors(id).contains(to)), "{event:?}");
                if *to == TaskState::Complete {
                    self.assert_earned();
                }
            }
            if let Event::Closed { runs, .. } = &event {
                let ran = |id: &String| runs.iter().any(|run| run.name == *id);
                assert!(runs.iter().all(Run::passed));
                assert!(self.journey().tasks_in(TaskState::Complete).flat_map(|task| &task.proves).all(ran));
            }
            self.state.apply(by, &event);
            self.history.push((by, event));
        }
        true
    }

    /// Judged from the raw history, apart from the state that the rules keep.
    fn assert_earned(&self) {
        let approved = self.history.iter().rev().find_map(|entry| match entry {
            (By::Owner, Event::Approved { digest, .. }) => Some(digest),
            _ => None,
        });
        assert_eq!(approved, Some(&self.plan.digest));
        let now = &self.candidate.fingerprint;
        for task in self.plan.tasks.iter().filter(|task| self.state.task(&task.id) != TaskState::Cancelled) {
            let is_proof =
                |event: &Event| matches!(event, Event::Proved { task: id, passed: true, .. } if *id == task.id);
            let proved = self.history.iter().rposition(|(_, event)| is_proof(event)).unwrap();
            for role in &self.plan.settings.assurance {
                let (at, review) = (self.history.iter().enumerate().skip(proved).rev())
                    .find_map(|(at, (_, event))| match event {
                        Event::Reviewed { tasks, review }
                            if tasks.contains(&task.id) && review.report.role == *role =>
                        {
                            Some((at, review))
                        }
                        _ => None,
                    })
                    .unwrap();
                let later = |wanted: fn(&(By, Event)) -> bool| self.history[at..].iter().any(wanted);
                assert!(
                    review.independence != Independence::Declared
                        || later(|entry| *entry == (By::Owner, Event::Confirmed))
                );
                let repaired = later(|entry| matches!(entry.1, Event::Repaired { passed: true, .. }));
                let accepted = later(|entry| matches!(entry, (By::Owner, Event::Accepted { .. })));
                assert!(
                    review.outcome() == Outcome::Passed
                        || review.outcome() == Outcome::Repairable && repaired
                        || accepted
                );
            }
        }
        let vouches = |(_, event): &(By, Event)| matches!(event, Event::GatePassed { candidate, .. } | Event::Accepted { candidate } if candidate == now);
        assert!(self.plan.settings.assurance.is_empty() || self.history.iter().any(vouches));
    }

    fn edit(&mut self, file: &str) {
        self.candidate.fingerprint.push('+');
        self.candidate.files.insert(file.to_owned(), self.candidate.fingerprint.clone());
    }

    fn runs(&self, exit: i32) -> Vec<Run> {
        let run = |name: &String| Run {
            name: name.clone(),
            command: String::new(),
            exit: Some(exit),
            millis: 0,
            output: String::new(),
        };
        self.plan.proofs.iter().map(|proof| run(&proof.id)).collect()
    }

    fn finish(&mut self, task: &str, exit: i32) -> bool {
        self.run(Command::Finish { task: task.to_owned(), candidate: self.candidate.clone(), runs: self.runs(exit) })
    }

    fn close(&mut self, exit: i32) -> bool {
        self.run(Command::Close { candidate: self.candidate.clone(), hot: Vec::new(), runs: self.runs(exit) })
    }

    fn submit(&mut self, role: Role, verdict: Judgement, independence: Independence) -> bool {
        let report = Report { role, verdict, findings: Vec::new(), scores: Default::default() };
        let review = Review {
            report,
            candidate: self.candidate.fingerprint.clone(),
            independence,
            reviewer: None,
            confirmed: false,
        };
        self.run(Command::Submit { review, candidate: self.candidate.clone() })
    }

    fn rule(&mut self, ruling: Ruling) -> bool {
        self.run(Command::Owner(ruling))
    }

    /// What a willing agent and owner would do next.
    fn advance(&mut self) -> bool {
        let (candidate, why) = (self.candidate.clone(), format!("idea {}", self.history.len()));
        let parked = self.plan.task_ids().find(|id| self.state.task(id).is_parked()).cloned();
        match self.journey().next() {
            Next::Done => false,
            Next::Resume => self.run(Command::Resume),
            Next::Plan | Next::Approve | Next::ReviewPlan { .. } => {
                self.rule(Ruling::Approve { revision: None, inherited: Default::default(), lineup: None })
            }
            _ if !self.journey().strays(&candidate).is_empty() => self.rule(Ruling::Excuse { candidate }),
            Next::Work { in_progress, startable, .. } => match in_progress.first() {
                Some(task) => self.finish(task, i32::from(task == "T1")),
                None => self.run(Command::Start { task: startable[0].clone(), hypothesis: why }),
            },
            Next::Review { roles } => {
                self.submit(roles[0], roles[0].verdicts()[0].0, Independence::Host)
                    || self.rule(Ruling::Rework { tasks: vec![], why })
            }
            Next::Repair => {
                self.edit(FILES[1]);
                self.close(0) || self.rule(Ruling::Accept { candidate })
            }
            Next::Close => self.close(0) || self.rule(Ruling::Accept { candidate }),
            Next::Wait { .. } | Next::Owner { .. } => {
                let back = |task: String| Ruling::Move { to: *self.state.tasks[&task].left.last().unwrap(), task, why };
                let back = parked.map(back);
                self.rule(Ruling::Confirm { candidate: candidate.clone() })
                    || self.rule(Ruling::Accept { candidate })
                    || back.is_some_and(|back| self.rule(back))
            }
        }
    }
}

fn act<'a>(world: &mut World<'a>, plans: &'a [Plan], (kind, a, b): (usize, usize, usize)) {
    let (task, candidate, why) = (format!("T{}", a % 3 + 1), world.candidate.clone(), format!("reason {b}"));
    let to = TaskState::ALL[b % TaskState::ALL.len()];
    let role = Role::ALL[a % 3];
    match kind {
        0 | 1 => world.run(Command::Start { task, hypothesis: why }),
        2 | 3 => world.finish(&task, i32::from(b % 2 == 0)),
        4 | 5 => world.run(Command::Move { task, to, why }),
        6..=10 => world.submit(role, role.verdicts()[b % role.verdicts().len()].0, Independence::ALL[a / 3 % 3]),
        11 | 12 => world.close(i32::from(b % 2 == 0)),
        13 => {
            world.edit(FILES[a % 4]);
            true
        }
        14 if b % 2 == 0 => {
            world.plan = &plans[a % plans.len()];
            true
        }
        14 => world.rule(Ruling::Pause),
        15 => world.rule(Ruling::Move { task, to, why }),
        16 => world.rule(Ruling::Rework { tasks: vec![task], why }),
        17 => world.rule(Ruling::Accept { candidate }),
        18 => world.rule(Ruling::Confirm { candidate }),
        _ => world.advance(),
    };
}

#[test]
fn complete_is_always_earned_and_the_owner_is_never_trapped() {
    let plans = plans();
    assert!(plans.iter().all(|plan| plan.problems.is_empty()));
    let steps = prop::collection::vec((0..30_usize, 0..36_usize, 0..12_usize), 0..70);
    let config = Config { cases: 1500, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(0..plans.len(), steps), |(first, steps)| {
        let mut world = World {
            state: State::default(),
            plan: &plans[first],
            candidate: Candidate::default(),
            history: Vec::new(),
        };
        steps.into_iter().for_each(|step| act(&mut world, &plans, step));

        let mut cancelled = world.clone();
        cancelled.rule(Ruling::Cancel { why: String::new() });
        assert_eq!(cancelled.state.lease.state, LeaseState::Released);
        let releases = cancelled
            .history
            .iter()
            .filter(|(_, event)| matches!(event, Event::Closed { .. } | Event::Cancelled { .. }));
        assert_eq!(releases.count(), 1);

        // Unless the owner cancelled a task, the work can still be finished.
        for _ in 0..80 {
            world.advance();
        }
        let gave_up = world.journey().tasks_in(TaskState::Cancelled).next().is_some();
        assert!(world.state.ending == Some(Ending::Complete) || gave_up, "{:?}", world.journey().next());
        Ok(())
    });
    outcome.unwrap();
}
