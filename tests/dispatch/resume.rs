//! Runs that are cut short, followed and started again.

use bearing_app::Context;
use bearing_app::run::{self, Event, Status};
use bearing_workspace::Dirs;

use crate::site::{LINEUP, REPAIR, Site, eventually, has};

fn status(site: &Site) -> Status {
    run::status(&Context::at(site.repo.clone(), Dirs::usual(site.home.clone())), &site.id).unwrap().unwrap()
}

#[test]
fn after_a_kill_in_the_middle_of_a_wave_no_finished_task_is_repeated() {
    let site = Site::expedition();
    site.act("T2.1", "mkdir lib/b; echo half > lib/b/half.js; hang");
    let mut run = site.start("run");
    site.await_file("hanging.T2");
    eventually("T1's proof", || status(&site).entries.iter().any(|it| matches!(it.event, Event::Proving { .. })));
    run.kill().unwrap();
    run.wait().unwrap();
    site.has_no_strays();
    assert!(matches!(status(&site), Status { running: false, ended: false, .. }));

    site.says("run", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T2 claude, T3 claude, review codex");
    assert_eq!(site.read("lib/b/half.js"), "half\n");
}

#[test]
fn ctrl_c_ends_every_lane_and_costs_no_attempt() {
    let site = Site::expedition();
    ["T1.1", "T2.1"].into_iter().for_each(|call| site.act(call, "hang"));
    let run = site.start("run");
    ["hanging.T1", "hanging.T2"].into_iter().for_each(|file| site.await_file(file));
    site.sh(&format!("kill -s INT {}", run.id()));
    let ended = run.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    has(String::from_utf8_lossy(&ended.stdout), &["you stopped it", "Run it again"]);
    site.has_no_strays();
    let tasks = &site.json("run", 0)["journey"]["tasks"];
    assert!(tasks.as_array().unwrap().iter().all(|task| task["failures"] == 0));
}

#[test]
fn another_process_follows_a_run_and_stops_it_but_cannot_start_a_second() {
    let site = Site::explorer(LINEUP);
    has(site.says("run --stop", 1), &["Nothing is running"]);
    site.act("T2.1", "hang");
    let mut run = site.start("run");
    site.await_file("hanging.T2");
    let live = status(&site);
    assert_eq!((live.running, live.spent.tokens.total()), (true, 100));
    assert_eq!(live.entries.last().unwrap().event.to_string(), "T2: Crewmate on claude");
    has(site.says("run", 1), &["already running"]);

    site.says("run --stop", 0);
    assert_eq!(run.wait().unwrap().code(), Some(1));
    site.has_no_strays();
    assert_eq!(status(&site).stop.unwrap().kind, run::Kind::Cancelled);
    site.says("run", 0);
}

#[test]
fn a_repair_that_was_made_is_not_made_again() {
    let site = Site::bare(LINEUP);
    let check = "if [ -e ~/slow ]; then rm ~/slow; touch ~/checking; sleep 600; fi";
    site.write("bearing.toml", format!("[[check]]\nname = 'test'\nrun = '{check}'\n"));
    let site = site.mapped("limits", &crate::site::plan("Explorer Journey")).approved();
    site.act("review", REPAIR);
    site.act("repair", "echo mended >> src/a.js; touch ~/slow");
    let mut run = site.start("run");
    site.await_file("checking");
    run.kill().unwrap();
    run.wait().unwrap();
    site.says("run", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, repair claude, review codex");
}

#[test]
fn pausing_the_journey_ends_its_agents() {
    let site = Site::explorer(LINEUP);
    site.act("T1", "hang");
    let mut run = site.start("run");
    site.await_file("hanging.T1");
    has(site.at_terminal(&["journey", "delete", "limits"], "y\n").text, &["Agents are at work"]);
    assert_eq!(site.at_terminal(&["journey", "pause"], "y\n").status, 0);
    assert_eq!(run.wait().unwrap().code(), Some(1));
    has(status(&site).stop.unwrap(), &["the Journey is paused", "bearing journey resume"]);
    site.has_no_strays();
}

#[test]
fn a_journey_inherits_no_run_and_no_lane_from_a_deleted_one_of_its_name() {
    let site = Site::expedition();
    site.act("T1.1", "await ~/seen/T2.1; echo half > lib/a/half.js; exit 1");
    site.stops("run", "host", &["T1"]);
    let delete = || site.at_terminal(&["journey", "delete", "limits"], "y\n");
    has(delete().text, &["never merged", &site.lane("T1")]);
    site.sh(&format!("git worktree remove --force {}", site.lane("T1")));
    assert_eq!(delete().status, 0);

    let site = site.mapped("limits", &crate::site::plan("Expedition")).approved();
    site.says("run", 0);
    assert!(!site.seen("T2.2").contains("Done with T2"));
    assert_eq!(site.sh("ls lib/a"), "old.js");
}

#[test]
fn a_stop_ends_the_proof_or_check_that_is_running_and_costs_no_attempt() {
    let slow = "if [ -e ~/slow ]; then rm ~/slow; touch ~/proving; sleep 600; fi";
    for (proof, check) in [(slow, "true"), ("true", slow)] {
        let site = Site::bare(LINEUP);
        site.write("bearing.toml", format!("[[check]]\nname = 'test'\nrun = '{check}'\n"));
        site.write("../slow", "");
        let plan = crate::site::plan("Explorer Journey").replacen("grep done", &format!("{proof}; grep done"), 1);
        let site = site.mapped("limits", &plan).approved();
        let mut run = site.start("run");
        site.await_file("proving");
        site.says("run --stop", 0);
        eventually("the run's end", || status(&site).ended);
        assert_eq!((run.wait().unwrap().code(), status(&site).stop.unwrap().kind), (Some(1), run::Kind::Cancelled));
        site.says("run", 0);
        assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
    }
}
