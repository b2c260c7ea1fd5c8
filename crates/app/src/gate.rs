//! The gate for CI. It trusts no receipt, and judges everything since a base revision.

use anyhow::{Context as _, Result};
use bearing_catalogue::secrets::mask;
use bearing_policy::closeout::redefined;
use bearing_workspace::{Project, leaks};
use serde::Serialize;

use crate::Context;
use crate::markdown::{block, code};
use crate::status::checks_at;
use crate::verify::{self, Rerun, Verification, Watcher};

#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pub passed: bool,
    /// The commit at which HEAD left the base revision.
    pub base: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub passed: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    /// One line of plain text.
    pub text: String,
    /// A program's output.
    pub output: Option<String>,
}

impl From<String> for Item {
    fn from(text: String) -> Self {
        Self { text, output: None }
    }
}

pub fn gate(cx: &Context, base: &str, watch: &mut dyn Watcher) -> Result<Gate> {
    let project = &cx.project;
    let base = project.git().text(&["merge-base", "--end-of-options", base, "HEAD"]).with_context(|| {
        format!("HEAD and `{base}` have no commit in common here. Check the name, and fetch the whole history")
    })?;
    let defined = verify::defined(cx)?;
    // The files are judged before any of the change's own code runs.
    let mut sections = vec![secrets(project, &base)?];
    sections.extend(crate::journey::audit::section(cx, &base)?);
    sections.insert(0, checks(project, &base, &verify::run_checks(project, &defined, Rerun::Always, watch)?));
    Ok(Gate { passed: sections.iter().all(|section| section.passed), base, sections })
}

fn secrets(project: &Project, base: &str) -> Result<Section> {
    let items: Vec<Item> = leaks::since(project, base)?.iter().map(|leak| leak.to_string().into()).collect();
    Ok(Section { title: "Secrets", passed: items.is_empty(), items })
}

fn checks(project: &Project, base: &str, verification: &Verification) -> Section {
    let results = verification.checks.iter().map(|checked| {
        let shown = checked.ran.as_ref().filter(|ran| !checked.state.standing.is_passed() && !ran.tail.is_empty());
        Item { text: checked.state.to_string(), output: shown.map(|ran| ran.tail.clone()) }
    });
    let now: Vec<_> = verification.checks.iter().map(|checked| checked.state.clone()).collect();
    let before = checks_at(project, base);
    let notes =
        redefined(&before, &now).into_iter().map(|name| format!("this change redefines or removes {name}").into());
    Section { title: "Checks", passed: verification.passed, items: results.chain(notes).collect() }
}

impl Gate {
    /// A summary for a pull request.
    pub fn markdown(&self) -> String {
        let word = |passed| if passed { "passed" } else { "failed" };
        let mut text = format!("## Bearing gate: {}\n\nJudged against `{:.10}`.\n", word(self.passed), self.base);
        for Section { title, passed, items } in &self.sections {
            text += &format!("\n### {title}: {}\n", word(*passed));
            for item in items {
                text += &format!("\n- {}\n", code(&item.text));
                text.extend(item.output.iter().map(|output| format!("\n{}\n", block(output))));
            }
        }
        mask(&text).into_owned()
    }
}
