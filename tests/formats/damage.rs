//! Puts a stored file into each bad state in turn.

use crate::page;
use crate::site::{Site, has};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// As Bearing wrote it, which shows that a proof can tell the difference.
    Sound,
    Damaged,
    Newer,
}

pub struct Case<'a> {
    pub site: &'a Site,
    pub state: State,
    file: &'a str,
    text: &'a str,
}

/// Runs `prove` on each state of the files at `place`, every time from the same start.
pub fn in_each_state(site: &Site, place: &str, prove: impl Fn(&Case<'_>)) {
    let files = page::files_at(site, place);
    let sound = site.read(files.first().unwrap_or_else(|| panic!("nothing is at {place}")));
    let damaged = damaged(place, &sound).into_iter().map(|text| (State::Damaged, text));
    site.sh("cp -a \"$HOME\" ~/../before");
    for (state, text) in
        [(State::Sound, sound.clone()), (State::Newer, newer(place, &sound))].into_iter().chain(damaged)
    {
        println!("{place} is {state:?}: {text:.60}");
        files.iter().filter(|_| state != State::Sound).for_each(|file| site.write(file, &text));
        prove(&Case { site, state, file: &files[0], text: &text });
        site.sh("cd ~/..; rm -rf \"$HOME\"; cp -a before \"$HOME\"");
    }
    site.sh("rm -rf ~/../before");
}

fn damaged(place: &str, sound: &str) -> Vec<String> {
    let half = |text: &str| text.chars().take(text.len() / 2).collect::<String>();
    let (first, rest) = sound.split_once('\n').unwrap_or((sound, ""));
    match place.rsplit('.').next().unwrap() {
        "json" => vec![String::new(), half(sound), "\0".repeat(sound.len())],
        "toml" => vec![format!("{sound}[guard")],
        "md" => vec![sound.replace("\"}", "")],
        // The first line of several, cut short or overwritten.
        _ => vec![format!("{}{rest}", half(first)), format!("\0\0\0\n{rest}")],
    }
}

fn newer(place: &str, sound: &str) -> String {
    let raised = |line: &str| {
        let key = if line.contains("\"version\": ") { "\"version\": " } else { "\"version\":" };
        line.replacen(key, &format!("{key}9"), 1)
    };
    if place.ends_with(".toml") {
        format!("version = 91\n{sound}")
    } else {
        sound.split_inclusive('\n').map(raised).collect()
    }
}

impl Case<'_> {
    pub fn is_sound(&self) -> bool {
        self.state == State::Sound
    }

    /// The command succeeds only on the sound file.
    #[track_caller]
    pub fn fails(&self, line: &str) {
        let said = self.site.says(line, if self.is_sound() { 0 } else { 2 });
        self.is_reported(&said);
    }

    /// The same for `bearing approve`, at a terminal.
    #[track_caller]
    pub fn cannot_approve(&self) {
        let screen = self.site.at_terminal(&["approve"], "y\n");
        assert_eq!(screen.status, if self.is_sound() { 0 } else { 2 }, "{screen:?}");
        self.is_reported(&screen.text);
    }

    /// Unless the file is sound, the message names it and the way out, and it is left as it is.
    #[track_caller]
    pub fn is_reported(&self, message: &str) {
        let way_out = match self.state {
            State::Sound => return,
            State::Damaged if self.file.ends_with(".toml") => ", line ",
            State::Damaged => "move it aside",
            State::Newer => "Upgrade Bearing",
        };
        has(message, &[self.name(), way_out]);
        assert_eq!(self.site.read(self.file), self.text);
    }

    pub fn name(&self) -> &str {
        self.file.rsplit('/').next().unwrap()
    }

    /// The command succeeds and says these things, whatever the state.
    #[track_caller]
    pub fn works(&self, line: &str, parts: &[&str]) {
        has(self.site.says(line, 0), parts);
    }
}
