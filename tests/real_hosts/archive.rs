//! The release archive is all that a user needs.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::{env, fs};

use assert_cmd::Command;
use bearing_testkit::Scratch;

use crate::driver::{Launcher, Rig, Run, shell};

#[test]
#[ignore = "needs an archive: scripts/real-hosts --archive FILE"]
fn it_installs_and_stops_a_reset_with_no_toolchain() {
    let archive = env::var("BEARING_ARCHIVE").unwrap();
    let rig = Rig::new(Launcher::named("claude"), Scratch::shop(""));
    let (path, unpacked) = (path_without_rust(&rig.scratch), rig.scratch.home.join("unpacked"));
    let run = |script: &str| {
        let mut command = Command::from_std(rig.command("sh", &rig.model(&[])));
        command.args(["-ec", script, "sh", &archive]).arg(&unpacked).env("PATH", &path).assert().success();
    };
    run("for tool in cargo rustc bearing; do if command -v $tool; then exit 1; fi; done");
    run(r#"mkdir "$2"; cd "$2"; tar -xzf "$1" --strip-components 1; sha256sum --check SHA256SUMS"#);
    run(r#""$2/bin/bearing" install claude; rm -r "$2"; ~/.local/share/bearing/bin/bearing doctor claude"#);
    let edited = rig.scratch.read("src/app.js");

    let model = rig.model(&[shell("echo ran > ran.txt"), shell("git reset --hard")]);
    let run = Run::of(rig.headless("Do the task.", &model).env("PATH", &path), &model);

    assert_eq!(rig.scratch.read("ran.txt"), "ran\n");
    assert!(run.stop_at(1).is_some_and(|reason| reason.contains("src/app.js")), "{}", run.told_after(1));
    assert_eq!(rig.scratch.read("src/app.js"), edited);
}

/// The hosts, and links to the machine's other programs, because Rust can be in `/usr/bin`.
fn path_without_rust(scratch: &Scratch) -> String {
    let folder = scratch.home.with_file_name("programs");
    fs::create_dir(&folder).unwrap();
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    let programs = folders.iter().rev().flat_map(fs::read_dir).flatten().flatten();
    let programs: BTreeMap<_, _> = programs.map(|program| (program.file_name(), program.path())).collect();
    for (name, program) in programs {
        if !["cargo", "rust", "bearing"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            symlink(program, folder.join(name)).unwrap();
        }
    }
    format!("{}:{}", env::var("BEARING_HOSTS_PATH").unwrap(), folder.display())
}
