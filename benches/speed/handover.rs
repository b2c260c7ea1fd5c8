//! Bearing's own time between two dispatches, with a script in the host's place.

use crate::site::Site;

/// Does its task at once, and notes when it started and ended.
const HOST: &str = r#"#!/bin/sh
started=$(date +%s%N)
task=$(sed -n 's/^# Task T\([0-9]*\):.*/\1/p')
printf '{"session_id":"%s","cwd":"%s"}' "$$" "$PWD" | bearing-hook-claude session-start > /dev/null
echo done > "src/part$task.js"
echo '{"type":"result","is_error":false,"result":"Done.","modelUsage":{"m":{"inputTokens":99,"outputTokens":1}}}'
echo "$started $(date +%s%N)" >> ~/times
"#;

/// The longest gap in a run of a dozen tasks, in milliseconds. It includes each task's proof, a `grep`.
pub fn longest_gap(site: &Site) -> f64 {
    site.write("../tools/claude.sh", HOST);
    site.sh("mv ../tools/claude.sh ../tools/claude");
    let said = site.program("bearing", "run --host claude --jobs 1 --budget 1200").output().unwrap();
    let times = std::fs::read_to_string(site.home.join("times")).unwrap_or_default();
    let times: Vec<f64> = times.split_whitespace().map(|nanos| nanos.parse::<f64>().unwrap() / 1e6).collect();
    assert!(times.len() >= 20, "the run ended early: {said:?}");
    times[1..].chunks_exact(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
}
