//! Makes a checkpoint. A file whose size and times are as last seen is neither read nor copied.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bearing_catalogue::paths;
use bearing_model::StoredPath;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Cause, Checkpoint, Checkpoints, Dropped, Item, Kind, content_of, hash};
use crate::git::{Git, State, Status};
use crate::{Disk, Project, Result, store};

pub const LARGEST_FILE: u64 = 32 << 20;
const LARGEST_CHECKPOINT: u64 = 256 << 20;
const MOST_FILES: usize = 20_000;
/// At a prompt, ignored files up to this size are saved: `.env` and its kin, and a small local database.
const LARGEST_IGNORED: u64 = 1 << 20;
/// A file changed this recently could change again without its times showing it.
const SETTLED_NANOS: i128 = 20_000_000;

/// What a checkpoint should hold.
#[derive(Debug, Default)]
pub struct Wanted {
    files: BTreeMap<PathBuf, Metadata>,
    /// Git's ids of versions that only an index holds.
    staged: BTreeMap<PathBuf, String>,
    dropped: Vec<Dropped>,
    left_out: Vec<StoredPath>,
}

impl Wanted {
    /// All of a checkout's unsaved work, from a status that includes ignored files.
    pub fn everything(root: &Path, status: &Status) -> Result<Self> {
        let mut wanted = Self::default();
        wanted.add_checkout(root, status)?;
        Ok(wanted)
    }

    /// These files and folders, and the refs. `disk` has usually heard from git about them already.
    pub fn these(paths: &[PathBuf], dropped: Vec<Dropped>, disk: &Disk) -> Self {
        let mut wanted = Self { dropped, ..Self::default() };
        for path in paths {
            match store::files_below(path, MOST_FILES.saturating_sub(wanted.files.len()).max(1)) {
                Some(files) => wanted.files.extend(files),
                None => wanted.left_out.push(path.clone().into()),
            }
            if let Ok(Some(state)) = disk.state(path) {
                wanted.add_staged(path, &state);
            }
        }
        wanted
    }

    fn add_checkout(&mut self, root: &Path, status: &Status) -> Result<()> {
        for changed in &status.changed {
            let path = root.join(&changed.path);
            let is_ignored = changed.state == State::Ignored;
            if is_ignored && paths::is_rebuildable(&changed.path) || changed.path.starts_with(Project::LOCAL_DIR) {
                continue;
            }
            self.add_staged(&path, &changed.state);
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if matches!(changed.state, State::Tracked { submodule: true, .. }) && path.join(".git").exists() {
                self.add_checkout(&path, &Git::at(&path).status_with_ignored(&[])?)?;
            } else if (metadata.is_file() || metadata.is_symlink()) && !(is_ignored && metadata.len() > LARGEST_IGNORED)
            {
                self.files.insert(path, metadata);
            }
        }
        Ok(())
    }

    fn add_staged(&mut self, path: &Path, state: &State) {
        if let State::Tracked { staged: true, unstaged: true, submodule: false, indexed: Some(blob), .. } = state {
            self.staged.insert(path.to_owned(), blob.clone());
        }
    }

    /// Leaves out what is past the limits. Small files that no build makes are kept first: they are the likeliest to
    /// be written by hand.
    fn fit(&mut self, root: &Path) {
        let size: u64 = self.files.values().map(Metadata::len).sum();
        if size <= LARGEST_FILE && self.files.len() <= MOST_FILES {
            return;
        }
        let is_built = |path: &Path| path.strip_prefix(root).is_ok_and(paths::is_rebuildable);
        let mut by_size: Vec<_> = std::mem::take(&mut self.files).into_iter().collect();
        by_size.sort_by_cached_key(|(path, file)| (is_built(path), file.len()));
        let mut total = 0;
        for (path, file) in by_size {
            if file.len() > LARGEST_FILE || total + file.len() > LARGEST_CHECKPOINT || self.files.len() >= MOST_FILES {
                self.left_out.push(path.into());
            } else {
                total += file.len();
                self.files.insert(path, file);
            }
        }
    }
}

#[derive(Debug)]
pub struct Saved {
    /// The checkpoint that holds it; `None` if there was nothing to hold.
    pub id: Option<u64>,
    /// What was too large, or could not be read.
    pub left_out: Vec<StoredPath>,
}

/// What is known from a checkout's earlier checkpoints.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cache {
    /// Objects, by their files' inode, size and times.
    objects: HashMap<String, String>,
    /// Of the newest checkpoint's cause and content.
    newest: String,
    newest_id: u64,
    /// Bytes stored since the last pruning.
    added: u64,
}

impl store::Format for Cache {
    const VERSION: u32 = 1;
}

impl Checkpoints {
    /// Saves a checkpoint, unless it would be empty or the same as the newest.
    pub fn save(&self, cause: Cause, mut wanted: Wanted) -> Result<Saved> {
        wanted.fit(&self.root);
        if wanted.files.is_empty() && wanted.staged.is_empty() && wanted.dropped.is_empty() {
            return Ok(Saved { id: None, left_out: wanted.left_out });
        }
        let _held = self.shelf.lock()?;
        let cache_file = self.shelf.caches().join(store::key(self.root.as_os_str().as_bytes()));
        // A cache that cannot be read only costs time.
        let mut cache: Cache = store::load(&cache_file).ok().flatten().unwrap_or_default();
        let root = self.root.clone().into();
        let left_out = std::mem::take(&mut wanted.left_out);
        let mut new = Checkpoint { id: 0, at: Timestamp::UNIX_EPOCH, root, cause, items: Vec::new(), left_out };
        let learnt = self.copy_files(&wanted, &mut cache, &mut new)?;
        cache.added += self.copy_staged(&wanted, &mut new)? + self.copy_refs(&wanted.dropped, &mut new)?;
        let listed = store::encode(&cache_file, &new)?;
        let digest = hash(&listed);
        let is_kept = digest == cache.newest && self.get(cache.newest_id).is_ok_and(|newest| newest.is_some());
        let is_new = !is_kept && !new.items.is_empty();
        if is_new {
            (new.id, new.at) = (self.shelf.ids().last().map_or(1, |last| last + 1), Timestamp::now());
            store::save(&self.shelf.list_file(new.id), &new)?;
            (cache.newest, cache.newest_id) = (digest, new.id);
            cache.added += listed.len() as u64;
        }
        if is_new && self.shelf.is_due(new.id, cache.added) {
            cache.added = 0;
            store::save(&cache_file, &cache)?;
            // The checkpoint is saved all the same, and the daily sweep reports what is wrong.
            let _ = self.shelf.prune();
        } else if is_new || learnt {
            store::save(&cache_file, &cache)?;
        }
        Ok(Saved { id: (!new.items.is_empty()).then_some(cache.newest_id), left_out: new.left_out })
    }

    /// Returns whether the cache learnt anything.
    fn copy_files(&self, wanted: &Wanted, cache: &mut Cache, new: &mut Checkpoint) -> Result<bool> {
        let settled = Timestamp::now().as_nanosecond() - SETTLED_NANOS;
        let mut current = HashMap::new();
        let mut learnt = false;
        for (path, file) in &wanted.files {
            let changed = i128::from(file.ctime()) * 1_000_000_000 + i128::from(file.ctime_nsec());
            let stamp = format!("{}:{}:{}:{changed}", file.dev(), file.ino(), file.len());
            let object = if let Some(known) = cache.objects.get(&stamp).filter(|it| self.shelf.holds(it, file.len())) {
                known.clone()
            } else if let Ok(content) = content_of(path) {
                let object = hash(&content);
                cache.added += self.shelf.put(&object, &content)?;
                learnt |= changed < settled;
                object
            } else {
                new.left_out.push(path.clone().into());
                continue;
            };
            current.extend((changed < settled).then(|| (stamp, object.clone())));
            let kind = if file.is_symlink() { Kind::Link } else { Kind::File { mode: file.mode() & 0o7777 } };
            new.items.push(Item { path: path.clone().into(), kind, object });
        }
        // A prompt sees every unsaved file, so what it does not see is stale.
        if new.cause == Cause::Prompt || cache.objects.len() > 2 * MOST_FILES {
            cache.objects.clear();
        }
        cache.objects.extend(current);
        Ok(learnt)
    }

    /// Git's own copy is not enough: `git gc` removes it once the index lets go. Returns the bytes added.
    fn copy_staged(&self, wanted: &Wanted, new: &mut Checkpoint) -> Result<u64> {
        let mut missing: BTreeMap<PathBuf, String> = BTreeMap::new();
        for (path, blob) in wanted.staged.iter().filter(|(_, blob)| !self.shelf.object(blob).exists()) {
            if let Some(checkout) = path.parent().and_then(Project::checkout_of) {
                missing.entry(checkout.root).or_default().extend([blob, "\n"]);
            }
        }
        let mut added = 0;
        for (root, ids) in missing {
            for (id, content) in blobs(Git::at(&root), &ids)? {
                added += self.shelf.put(&id, &content)?;
            }
        }
        for (path, blob) in &wanted.staged {
            let kind = Kind::Staged { executable: wanted.files.get(path).is_some_and(|it| it.mode() & 0o100 != 0) };
            if self.shelf.object(blob).exists() {
                new.items.push(Item { path: path.clone().into(), kind, object: blob.clone() });
            } else {
                new.left_out.push(path.clone().into());
            }
        }
        Ok(added)
    }
}

/// The content of those of the blobs, given one a line, that are within the limits.
fn blobs(git: Git, ids: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let sizes = git.fed(&["cat-file", "--batch-check=%(objectname) %(objectsize)"], ids.as_bytes())?;
    let sizes = String::from_utf8_lossy(&sizes);
    let sized = sizes.lines().filter_map(|line| line.split_once(' ').and_then(|(id, n)| Some((id, n.parse().ok()?))));
    let mut total = 0;
    let fitting = sized.filter(|&(_, size)| size as u64 <= LARGEST_FILE).take_while(|&(_, size)| {
        total += size as u64;
        total <= LARGEST_CHECKPOINT
    });
    let fitting: Vec<(&str, usize)> = fitting.collect();
    let asked: String = fitting.iter().flat_map(|&(id, _)| [id, "\n"]).collect();
    let output = git.fed(&["cat-file", "--batch=%(objectname)"], asked.as_bytes())?;
    // Each is its id, a newline, the content and another newline.
    let mut rest = output.as_slice();
    let contents = fitting.into_iter().map_while(|(id, size)| {
        let content = rest.split_off(..id.len() + size + 2)?.get(id.len() + 1..)?.get(..size)?;
        Some((id.to_owned(), content.to_vec()))
    });
    Ok(contents.collect())
}
