//! A day's work that makes the real binaries write every format, each where the page says.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use bearing_testkit::{Room, binaries};
use serde_json::{Value, json};

use crate::samples::{self, HOME};
use crate::site::{LINEUP, Site, eventually, plan};
use crate::{page, site};

/// The files that were found, by their samples' names.
#[derive(Default)]
struct Harvest(BTreeMap<String, String>);

impl Harvest {
    /// Some files last only for a moment, so this is called at several. The fullest of each format is kept.
    fn gather(&mut self, site: &Site) {
        for row in page::rows() {
            let Some(file) = row.find(site) else { continue };
            let extension = Path::new(&file).extension().map_or("jsonl", |it| it.to_str().unwrap());
            let text = site.read(&file).replace(site.home.to_str().unwrap(), HOME);
            let kept = self.0.entry(format!("{}.v{}.{extension}", row.name, row.version)).or_default();
            if text.len() > kept.len() {
                *kept = text;
            }
        }
    }
}

pub fn hook(site: &Site, event: &str, fields: Value) -> Value {
    site.hook("codex", event, &site.event(event, fields))
}

pub fn call(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": command })
}

pub fn is_stopped(site: &Site, command: &str) -> bool {
    hook(site, "pre-tool", call(command)).to_string().contains("deny")
}

pub fn runs(site: &Site, command: &str) {
    hook(site, "pre-tool", call(command));
    site.sh(command);
    hook(site, "post-tool", call(command));
}

fn guarded_turn(site: &Site) {
    site.sh("rm bearing.toml; echo '{\"scripts\":{\"test\":\"true\"}}' > package.json; bearing init; rm package.json");
    let settings = "\n[[check]]\nname = 'lint'\nrun = 'true'\n\n[guard]\nadvise = ['data.migrate']\n";
    site.write("bearing.toml", site.read("bearing.toml").replace("npm test", "true") + settings);
    site.at_terminal(&["approve"], "y\n");
    // Caches are kept only for files that take a while to read.
    site.sh("git switch -qc work; git commit -qam settings; seq 100000 > notes.md; sleep 0.1");
    hook(site, "prompt", json!({ "prompt": "Go on." }));
    for (command, extent) in [("npm publish", "--always"), ("terraform destroy", "--session")] {
        hook(site, "pre-tool", call(command));
        let waiting = site.json("approve --list", 0);
        let code = waiting["waiting"][0]["code"].as_str().unwrap_or_else(|| panic!("{waiting}"));
        assert_eq!(site.at_terminal(&["approve", code, extent], "y\n").status, 0);
    }
    hook(site, "pre-tool", call("kubectl delete namespace shop"));
    assert_eq!(site.at_terminal(&["approve"], "y\n").status, 0);
    runs(site, "echo new > src/a.js");
    site.says("verify", 0);
    hook(site, "stop", json!({}));
    // Cursor takes no context before a call, so the advice is held.
    let advised = json!({ "conversation_id": "other", "workspace_roots": [site.repo], "tool_name": "Shell", "tool_input": { "command": "prisma migrate deploy" } });
    site.hook("cursor", "pre-tool", &advised);
    site.sh("bearing handoff --decision 'Count in memory' --next 'Add the reset test'");
}

fn branch_review(site: &Site, harvest: &mut Harvest) {
    let mut submission = call("bearing review submit --role park-ranger --verdict accept");
    submission["session_id"] = json!("reviewer");
    hook(site, "pre-tool", submission.clone());
    site.says("review submit --role park-ranger --verdict accept", 0);
    harvest.gather(site);
    hook(site, "post-tool", submission);
    site.sh("git add -A; git commit -qm work");
}

fn expedition(site: &Site, harvest: &mut Harvest) {
    site.act("T1", "touch ~/one; await ~/go; echo done > src/a.js");
    site.act("T2", "touch ~/two; await ~/go; echo done > src/b.js");
    let mut run = site.start("run");
    site.await_file("one");
    site.await_file("two");
    harvest.gather(site);
    site.write("../go", "");
    assert!(run.wait().unwrap().success());
    harvest.gather(site);
}

pub fn room(site: &Site) -> Room {
    let mut bearing = site.command(binaries().join("bearing"));
    bearing.env("PATH", env::join_paths([site.home.join("bin"), binaries()]).unwrap());
    Room::entered(bearing)
}

pub fn planning(site: &Site) {
    // The stand-in host finds no subject in the Router's packet.
    site.act(".1", r#"answer='```json\n{\"questions\":[{\"text\":\"Per what?\"}]}\n```'"#);
    let room = room(site);
    room.post("planning/begin", json!({ "request": "Reset the counts", "host": "claude" })).json();
    eventually("the Router's turn", || room.get("journey").json()["conversation"]["stage"] != "working");
    site::has(room.get("journey").body, &["Per what?"]);
}

#[test]
fn the_binaries_write_every_format_where_the_page_says() {
    let (site, mut harvest) = (Site::bare(LINEUP), Harvest::default());
    guarded_turn(&site);
    branch_review(&site, &mut harvest);
    let site = site.mapped("limits", &plan("Expedition")).approved();
    expedition(&site, &mut harvest);
    planning(&site);
    hook(&site, "pre-tool", call("helm uninstall shop"));
    site.says("install codex", 0);
    harvest.gather(&site);

    for row in page::rows() {
        let stem = format!("{}.v{}.", row.name, row.version);
        let (name, text) = harvest.0.iter().find(|(name, _)| name.starts_with(&stem)).expect(row.name);
        let local = [site.home.parent().unwrap(), &binaries()].map(|path| path.to_str().unwrap().to_owned());
        assert!(!local.iter().any(|path| text.contains(path)), "{name} names this machine:\n{text}");
        let file = samples::folder().join(name);
        if env::var_os("BEARING_BLESS").is_some() && !file.exists() {
            fs::write(file, text).unwrap();
        }
    }
}
