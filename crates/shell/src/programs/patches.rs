//! `patch` and `apply_patch`, and what `git apply` shares with them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bearing_languages::patch::{self, Change, FilePatch};
use bearing_model::{Effect, Layer};

use super::done;
use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Field, Stream};

pub fn patch(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options =
        Options::read(args, "-p --strip -i --input -d --directory -o --output -r --reject-file -F --fuzz -B -z -V");
    let input = sh.read_or_stdin(options.value("-i --input").or(options.operands.get(1)));
    sh.subshell(|sh| {
        sh.move_to(options.value("-d --directory"));
        match options.operands.get(..1) {
            _ if options.has("--dry-run -o --output") => {}
            Some(file) if undone_edits(&input, &options).is_empty() => sh.edit_named(file),
            _ => apply_diff(sh, &input, &options),
        }
    });
    done(sh)
}

pub fn apply_patch(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let input = args.first().map_or_else(|| sh.state.stdin.clone(), |envelope| envelope.clone().into());
    apply_diff(sh, &input, &Options::default());
    done(sh)
}

/// Applies a patch with the options that `patch` and `git apply` have in common.
pub fn apply_diff(sh: &mut Shell<'_, '_>, input: &Stream, options: &Options) {
    let paths = undone_edits(input, options);
    if !paths.is_empty() {
        return sh.emit(Effect::Discard { paths, layer: Layer::Unstaged });
    }
    let Some(text) = input.code(&sh.world()) else {
        sh.state.surprises = true;
        return;
    };
    let mut files = patch::files_stripped(&text, options.number("-p --strip"));
    if options.has("-R --reverse") {
        files = files.into_iter().map(FilePatch::reversed).collect();
    }
    change_files(sh, &files);
}

/// Where the patch is a diff of the uncommitted edits, applied so that it takes them back.
fn undone_edits(input: &Stream, options: &Options) -> Vec<PathBuf> {
    input
        .edits()
        .filter(|(_, reversed)| *reversed != options.has("-R --reverse"))
        .map(|(path, _)| path.into())
        .collect()
}

pub fn change_files(sh: &mut Shell<'_, '_>, files: &[FilePatch]) {
    let added: BTreeSet<_> =
        files.iter().filter(|file| matches!(file.change, Change::Add(_))).map(|file| &file.path).collect();
    for file in files {
        let name = Field::from(file.path.as_str());
        let Some(path) = sh.path(&name) else { continue };
        match &file.change {
            Change::Add(content) => sh.write(&path, Stream::literal(content.clone())),
            // Deleting a file and adding it again is how a patch rewrites it.
            Change::Delete if added.contains(&file.path) => {}
            Change::Delete => sh.delete_named(&[name], false),
            Change::Update(hunks) => sh.edit(&path, hunks.clone()),
        }
        if let Some(to) = file.moved_to.as_deref().and_then(|to| sh.path(&to.into())) {
            sh.rename(&path, &to);
        }
    }
}
