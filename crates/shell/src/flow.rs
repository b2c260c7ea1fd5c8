//! Follows a script's control flow. Where a condition cannot be known, both ways are taken.

use std::mem;

use crate::shell::{Shell, Walker};
use crate::state::{Jump, State, Status, tidy};
use crate::syntax::{Link, Node, Word};
use crate::value::{Field, Stream};
use crate::wildcard;

type States = Vec<State>;

/// The paths on which a condition held, and those on which it did not.
#[derive(Default)]
struct Fork {
    taken: States,
    /// Paths that are judged but not followed further.
    unlikely: States,
    passed: States,
}

impl Walker<'_> {
    pub fn run(&mut self, node: &Node, states: States) -> States {
        let (live, mut done): (States, States) = states.into_iter().partition(|state| state.jump.is_none());
        if !live.is_empty() && !self.gave_up {
            done.extend(self.run_live(node, live));
        } else {
            done.extend(live);
        }
        if done.len() > 1 { tidy(done) } else { done }
    }

    fn run_live(&mut self, node: &Node, states: States) -> States {
        match node {
            Node::Simple(simple) => self.each(states, |sh| sh.simple(simple)),
            Node::Sequence(nodes) => self.sequence(nodes, states),
            Node::Chain(first, rest) => self.chain(first, rest, states),
            Node::Pipeline(stages) => self.each(states, |sh| sh.pipeline(stages)),
            Node::Not(node) => {
                let negate = |state: State| State { status: state.status.negated(), ..state };
                self.run(node, states).into_iter().map(negate).collect()
            }
            Node::Subshell(node) => self.each(states, |sh| sh.subshell(|sh| sh.run(node))),
            Node::If { arms, otherwise } => self.branch(arms, otherwise, states),
            Node::For { name, items, body } => {
                states.into_iter().flat_map(|state| self.for_each(name, items, body, state)).collect()
            }
            Node::While { condition, body } => self.repeat(condition, body, states),
            Node::Case { subject, arms } => self.case(subject, arms, states),
            Node::Function { name, function } => self.each(states, |sh| {
                sh.state.scope.functions.insert(name.clone(), function.clone());
                sh.state.status = Status::True;
            }),
            Node::Redirected { body, redirects, text } => {
                self.each(states, |sh| sh.at(text, |sh| sh.redirected(redirects, |sh| sh.run(body))))
            }
            Node::Unclear(text) => self.each(states, |sh| sh.unclear(text)),
        }
    }

    fn each(&mut self, mut states: States, mut step: impl FnMut(&mut Shell<'_, '_>)) -> States {
        for state in &mut states {
            step(&mut Shell { walker: self, state });
        }
        states
    }

    fn sequence(&mut self, nodes: &[Node], mut states: States) -> States {
        let mut previous = None;
        for node in nodes {
            // A command that may have failed, such as `cd` to a missing folder, leaves both outcomes to the next.
            let checked = |state: &State| state.scope.exit_on_error && !matches!(previous, Some(&Node::Chain(..)));
            let doubtful = |state: &&State| state.status == Status::Unknown && state.on_failure.is_some();
            let failed: States =
                states.iter().filter(doubtful).filter(|state| !checked(state)).cloned().map(State::failed).collect();
            states.extend(failed);
            for state in &mut states {
                state.on_failure = None;
            }
            states = self.run(node, states);
            previous = Some(node);
        }
        states
    }

    fn chain(&mut self, first: &Node, rest: &[(Link, Node)], states: States) -> States {
        let mut states = self.run(first, states);
        // Unlikely failures skip each `&&`, and reach the next `||`.
        let mut slipped = States::new();
        let last_or = rest.iter().rposition(|(link, _)| *link == Link::Or);
        for (index, (link, node)) in rest.iter().enumerate() {
            if *link == Link::And && last_or.is_some_and(|last| index < last) {
                slipped.extend(fork(states.clone(), false).unlikely);
                slipped = tidy(slipped);
            }
            let Fork { taken, mut unlikely, mut passed } = fork(states, *link == Link::And);
            if *link == Link::Or {
                unlikely.append(&mut slipped);
            }
            self.run(node, unlikely);
            passed.extend(self.run(node, taken));
            states = tidy(passed);
        }
        states
    }

    fn branch(&mut self, arms: &[(Node, Node)], otherwise: &Node, states: States) -> States {
        let (mut done, mut waiting, mut unlikely) = (States::new(), states, States::new());
        for (condition, body) in arms {
            let judged = self.run(condition, waiting);
            unlikely = self.run(condition, unlikely);
            self.run(body, unlikely.clone());
            unlikely.extend(fork(judged.clone(), false).unlikely);
            let held = fork(judged, true);
            self.run(body, held.unlikely);
            done.extend(self.run(body, held.taken));
            waiting = held.passed;
        }
        self.run(otherwise, unlikely);
        done.extend(self.run(otherwise, waiting));
        done
    }

    fn for_each(&mut self, name: &str, items: &[Word], body: &Node, mut state: State) -> States {
        let items = Shell { walker: self, state: &mut state }.fields(items);
        let mut states = vec![state];
        for item in items {
            let affordable = self.spend_iteration();
            let item = if affordable { item } else { Field::unknown(&format!("${name}")) };
            states = self.each(states, |sh| sh.set(name, vec![item.clone()]));
            states = land(self.run(body, states), Jump::Continue);
            if !affordable {
                break;
            }
        }
        land(states, Jump::Break)
    }

    /// The body runs once, or once for each line that the condition reads.
    fn repeat(&mut self, condition: &Node, body: &Node, mut states: States) -> States {
        let mut done = States::new();
        loop {
            let unread: Vec<Stream> = states.iter().map(|state| state.stdin.clone()).collect();
            let Fork { mut taken, unlikely, passed } = fork(self.run(condition, states), true);
            let reading = taken.iter().any(|state| !unread.contains(&state.stdin));
            if taken.is_empty() && done.is_empty() {
                // The condition may come to hold while the loop waits, so the body is judged all the same.
                self.run(body, passed.iter().filter(|state| unread.contains(&state.stdin)).cloned().collect());
            }
            done.extend(passed);
            taken.extend(unlikely);
            states = land(self.run(body, taken), Jump::Continue);
            if !reading {
                break;
            }
            if !self.spend_iteration() {
                for state in &mut states {
                    state.stdin = mem::take(&mut state.stdin).scrambled();
                }
            }
            done = tidy(done);
        }
        done.extend(states);
        land(done, Jump::Break)
    }

    fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, Node)], states: States) -> States {
        let mut entering: Vec<States> = vec![States::new(); arms.len()];
        let mut done = States::new();
        'states: for mut state in states {
            let subject = Shell { walker: self, state: &mut state }.value(subject);
            for ((patterns, _), entrants) in arms.iter().zip(&mut entering) {
                let mut sh = Shell { walker: self, state: &mut state };
                let matched: Vec<Option<bool>> = (patterns.iter().map(|pattern| sh.pattern(pattern)))
                    .map(|pattern| Some(pattern.as_ref()? == "*" || wildcard::matches(&pattern?, subject.known()?)))
                    .collect();
                if matched.iter().any(|matched| *matched != Some(false)) {
                    entrants.push(state.clone());
                }
                if matched.contains(&Some(true)) {
                    continue 'states;
                }
            }
            done.push(state);
        }
        for ((_, body), entrants) in arms.iter().zip(entering) {
            done.extend(self.run(body, entrants));
        }
        done
    }
}

/// Sorts paths by whether their last command's success was `wanted`.
fn fork(states: States, wanted: bool) -> Fork {
    let mut fork = Fork::default();
    for state in states {
        if state.jump.is_some() {
            fork.passed.push(state);
            continue;
        }
        let (yes, no) = match state.status {
            Status::True => (Some((state.succeeded(), true)), None),
            Status::False => (None, Some((state, true))),
            Status::Unknown => (Some((state.clone().succeeded(), true)), Some((state.failed(), true))),
            Status::Presumed => (Some((state.clone().succeeded(), true)), Some((state.failed(), false))),
            Status::Doubted => {
                let worked = State { status: Status::False, on_failure: None, ..state.clone() };
                (Some((state.failed().succeeded(), false)), Some((worked, true)))
            }
        };
        let (taken, passed) = if wanted { (yes, no) } else { (no, yes) };
        match taken {
            Some((state, true)) => fork.taken.push(state),
            Some((state, false)) => fork.unlikely.push(state),
            None => {}
        }
        fork.passed.extend(passed.filter(|(_, likely)| *likely).map(|(state, _)| state));
    }
    fork
}

/// Lets the paths that were jumping here go on.
fn land(mut states: States, jump: Jump) -> States {
    for state in &mut states {
        state.jump = state.jump.filter(|&pending| pending != jump);
    }
    states
}

impl Shell<'_, '_> {
    /// Runs a tree in this shell, merging the paths through it.
    pub fn run(&mut self, node: &Node) {
        let ends = self.walker.run(node, vec![mem::take(self.state)]);
        // Paths that leave the shell say nothing about what follows in it, unless all do.
        let all_leave = ends.iter().all(|state| state.jump == Some(Jump::Exit));
        let (going_on, left): (States, States) =
            ends.into_iter().partition(|state| all_leave || state.jump != Some(Jump::Exit));
        *self.state = going_on.into_iter().reduce(State::merge).unwrap_or_default();
        for mut state in left {
            Shell { walker: self.walker, state: &mut state }.run_traps();
            self.state.status = Status::Unknown;
        }
    }

    fn pipeline(&mut self, stages: &[Node]) {
        let Some((last, earlier)) = stages.split_last() else { return };
        let stdin = self.state.stdin.clone();
        for stage in earlier {
            self.state.stdin = self.capture(|sh| sh.subshell(|sh| sh.run(stage))).attached();
        }
        self.subshell(|sh| sh.run(last));
        self.state.stdin = stdin;
    }
}
