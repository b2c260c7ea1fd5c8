//! Scope on every way of writing, the protected records, and statuses edited by hand.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bearing_catalogue::paths::{is_rebuildable, is_test};
use bearing_catalogue::rules::journey::{RECORDS, SCOPE, STATUS};
use bearing_journey::records::{GENERATED, JOURNEY};
use bearing_journey::rules::Command;
use bearing_journey::{Plan, Refusal};
use bearing_model::{Change, Content, Effect, Envelope, Facts, Finding, Rule, Step};
use bearing_policy::Progress;
use bearing_policy::journey::{BearingCall, text_after};
use bearing_workspace::journey::{Drift, Folder, Stored, Watch};
use bearing_workspace::snapshot::{PLANS_DIR, Snapshot, is_own_output};
use bearing_workspace::{Dirs, Project, Result, store};

use crate::Scene;

/// A folder that is copied in is judged by this many files at most, and otherwise as a whole.
const MOST_FILES: usize = 5000;

/// One checkout that a call writes to.
pub struct Checkout<'a> {
    pub project: Project,
    scene: Scene<'a>,
    dirs: &'a Dirs,
    watch: Option<Watch>,
    /// Fetched when the envelope first says no.
    closer: Option<Closer>,
    /// One objection stops the call, so the rest of its paths are not worth any git.
    objected: bool,
}

struct Closer {
    journey: Stored,
    now: Snapshot,
    drift: Drift,
}

impl<'a> Checkout<'a> {
    pub fn open(project: Project, scene: Scene<'a>, dirs: &'a Dirs) -> Result<Self> {
        Ok(Self { watch: Watch::of(&project, dirs, None)?, project, scene, dirs, closer: None, objected: false })
    }

    fn envelope(&self) -> Option<&Envelope> {
        self.watch.as_ref()?.envelope.as_ref()
    }

    pub fn is_approved(&self, relative: &Path) -> bool {
        self.envelope().is_some_and(|envelope| envelope.allows(relative, |path| is_test(path)))
    }

    pub fn is_planning(&self, relative: &Path) -> bool {
        self.envelope().is_some_and(|envelope| relative.starts_with(&envelope.folder))
    }

    /// `earlier` is what the same command does first.
    pub fn judge(
        &mut self,
        relative: &Path,
        step: &Step,
        earlier: &[Step],
        watch: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Option<Finding>> {
        if self.objected {
            return Ok(None);
        }
        if self.harms_records(relative, &step.effect) {
            self.objected = true;
            return Ok(Some(Finding::new(&RECORDS, relative.to_string_lossy())));
        }
        let Some(envelope) = self.envelope() else { return Ok(None) };
        if self.is_planning(relative) {
            return self.hand_edit(relative, &step.effect);
        }
        let holds_prohibited = envelope.prohibited.iter().any(|pattern| Path::new(pattern).starts_with(relative));
        if is_free(relative)
            || self.is_approved(relative) && !holds_prohibited && !self.project.root.join(relative).is_dir()
        {
            return Ok(None);
        }
        watch(Progress::Weighing(step));
        let is_plain = self.plainly_changed(relative, &step.effect).is_some_and(|files| self.are_open(&files));
        let objection = if is_plain { None } else { self.look_closer(relative, step, earlier)? };
        watch(Progress::Weighed);
        self.objected = objection.is_some();
        Ok(objection)
    }

    /// All that a discard or a folder's removal changes, and maybe more, where that is known without the records.
    fn plainly_changed(&self, relative: &Path, effect: &Effect) -> Option<Vec<PathBuf>> {
        let target = self.project.root.join(relative);
        match effect {
            Effect::Discard { .. } => self.scene.disk.edited_below(&target),
            Effect::Delete { .. } | Effect::MoveAway { .. } if target.is_dir() && !is_rebuildable(relative) => {
                Some(store::files_below(&target, MOST_FILES)?.into_iter().map(|(file, _)| file).collect())
            }
            _ => None,
        }
    }

    fn are_open(&self, files: &[PathBuf]) -> bool {
        files.iter().all(|file| file.strip_prefix(&self.project.root).is_ok_and(|file| self.is_open(file)))
    }

    fn is_open(&self, relative: &Path) -> bool {
        is_free(relative) || self.is_approved(relative)
    }

    fn harms_records(&self, relative: &Path, effect: &Effect) -> bool {
        let is_record = GENERATED.iter().any(|name| relative.ends_with(name))
            && relative.parent().and_then(Path::parent) == Some(Path::new(PLANS_DIR))
            && is_own_output(relative)
            && (relative.ends_with(JOURNEY) || self.project.root.join(relative).with_file_name(JOURNEY).exists());
        match effect {
            Effect::Write { change, .. } => is_record && *change != Change::Mode,
            Effect::Delete { .. } | Effect::MoveAway { .. } => self.watch.as_ref().is_some_and(|watch| {
                let folder = Path::new(PLANS_DIR).join(&watch.journey);
                folder.starts_with(relative) || is_record && relative.starts_with(folder)
            }),
            // Going back to a committed copy undoes nothing, because the witness outranks it.
            _ => false,
        }
    }

    /// An edit whose result cannot be known is judged by the next command instead.
    fn hand_edit(&self, relative: &Path, effect: &Effect) -> Result<Option<Finding>> {
        let (Effect::Write { path, change }, Some(watch)) = (effect, &self.watch) else { return Ok(None) };
        let is_plan = Folder::named(&self.project, &watch.journey)
            .is_some_and(|folder| folder.file(&folder.plan_name()) == *path);
        let Some(text) = is_plan.then(|| text_after(path, change, self.scene.disk)).flatten() else { return Ok(None) };
        let Some(stored) = watch.load(&self.project, self.dirs)? else { return Ok(None) };
        let refusal = stored.journey().check_edit(&Plan::read(&text, "")).err();
        Ok(refusal.map(|refusal| finding(&STATUS, relative, "set a status that does not count", refusal)))
    }

    fn look_closer(&mut self, relative: &Path, step: &Step, earlier: &[Step]) -> Result<Option<Finding>> {
        let Step { effect, fragment, .. } = step;
        if !relative.as_os_str().is_empty() && self.project.is_ignored(relative) {
            return Ok(None);
        }
        if self.closer.is_none() {
            self.closer = self.fetch(earlier)?;
        }
        let Some(closer) = &self.closer else { return Ok(None) };
        for file in self.files(relative, effect, &closer.now)? {
            if !self.is_open(&file) && !self.is_harmless(&file, effect, closer)? && !self.is_in_conflict(&file)? {
                let is_named = fragment.split_once(' ').is_some_and(|(_, target)| Path::new(target) == file);
                let harm = format!("change {}", if is_named { "a closed file".into() } else { file.to_string_lossy() });
                return Ok(Some(finding(&SCOPE, &file, &harm, self.why_closed(&closer.journey, &file))));
            }
        }
        Ok(None)
    }

    /// Also opens the scope of a task that the same command starts first.
    fn fetch(&mut self, earlier: &[Step]) -> Result<Option<Closer>> {
        let Some(watch) = &mut self.watch else { return Ok(None) };
        let Some(mut journey) = watch.load(&self.project, self.dirs)? else { return Ok(None) };
        for call in earlier.iter().filter_map(|step| BearingCall::of(&step.effect)).filter(|_| watch.binding.is_none())
        {
            if let ["task", "start", task] = call.words() {
                let start = Command::Start {
                    task: task.to_owned(),
                    hypothesis: call.option("--why").unwrap_or_default().to_owned(),
                };
                if journey.require_lease().and_then(|()| journey.run(start)).is_ok() {
                    watch.envelope = Some(journey.journey().envelope(&journey.folder.relative()));
                }
            }
        }
        let now = (self.scene.look)(&self.project, self.dirs)?;
        Ok(Some(Closer { drift: watch.drift(&self.project, self.dirs, &journey, &now)?, journey, now }))
    }

    /// The files, not ignored, that the effect changes at or below the path.
    fn files(&self, relative: &Path, effect: &Effect, now: &Snapshot) -> Result<Vec<PathBuf>> {
        let is_below = |file: &PathBuf| file.starts_with(relative);
        let target = self.project.root.join(relative);
        Ok(match effect {
            Effect::Discard { .. } => {
                now.uncommitted().filter(|file| !now.is_new(file)).map(Path::to_owned).filter(is_below).collect()
            }
            Effect::Write { change: Change::Replace(Content::CopyOf(source)), .. } if source.is_dir() => {
                let landing = |(file, _): (PathBuf, _)| Some(relative.join(file.strip_prefix(source).ok()?));
                let copied =
                    store::files_below(source, MOST_FILES).map(|files| files.into_iter().filter_map(landing).collect());
                copied.unwrap_or_else(|| vec![relative.to_owned()])
            }
            Effect::MakeExecutable { .. } => {
                let changes = target.metadata().is_ok_and(|found| found.is_file() && found.mode() & 0o100 == 0);
                Vec::from_iter(changes.then(|| relative.to_owned()))
            }
            // What a program puts into a folder shows at the next gate.
            Effect::Write { .. } if target.is_dir() => Vec::new(),
            _ if target.is_dir() => self.project.files()?.into_iter().filter(is_below).collect(),
            Effect::Write { .. } => vec![relative.to_owned()],
            _ => Vec::from_iter(target.symlink_metadata().is_ok().then(|| relative.to_owned())),
        })
    }

    /// Build output, and going back to the baseline.
    fn is_harmless(&self, file: &Path, effect: &Effect, Closer { now, drift, .. }: &Closer) -> Result<bool> {
        let path = self.project.root.join(file);
        if is_rebuildable(file) && (now.is_new(file) || !path.exists()) {
            return Ok(true);
        }
        Ok(match effect {
            Effect::Write { change, .. } => match text_after(&path, change, self.scene.disk) {
                Some(text) => drift.is_restored_by(&self.project, file, &text)?,
                None => drift.is_astray(file),
            },
            Effect::MakeExecutable { .. } => drift.is_astray(file),
            // Before approval there is no baseline, and an agent may still take back what it made.
            _ if !drift.has_baseline() => self.scene.disk.is_agents_own(&path),
            Effect::Discard { .. } => drift.has_changed(file),
            _ => drift.is_new(file),
        })
    }

    /// A merge cannot go on until such a file is edited. What it then holds is judged at the next gate.
    fn is_in_conflict(&self, file: &Path) -> Result<bool> {
        let unmerged = ["ls-files", "--unmerged", "--"].map(Path::new);
        Ok(!self.project.git().bytes(&[&unmerged[..], &[file]].concat())?.is_empty())
    }

    fn why_closed(&self, stored: &Stored, file: &Path) -> Refusal {
        match (stored.require_lease(), self.watch.as_ref().and_then(|watch| watch.binding.as_ref())) {
            (Err(lost), _) => lost,
            (_, Some(binding)) => Refusal::new(
                format!("It is outside the scope of {}", binding.task),
                "Leave it, and say why it is needed",
            ),
            _ => stored.journey().why_closed(file),
        }
    }
}

/// Git's own files, handoffs and `.bearing/`.
fn is_free(relative: &Path) -> bool {
    relative.starts_with(".git") || is_own_output(relative) && !relative.starts_with(PLANS_DIR)
}

fn finding(rule: &'static Rule, path: &Path, harm: &str, Refusal { cause, next }: Refusal) -> Finding {
    Finding { safer: next.into(), ..Finding::new(rule, path.to_string_lossy()).harming(format!("{harm}. {cause}")) }
}
