use bearing_catalogue::rules;
use bearing_model::Rule;
use bearing_model::config::Config;
use bearing_testkit::assert_generated;
use serde_json::json;

const PREFACE: &str = "# Rules

<!-- Generated from crates/catalogue. Run the tests with BEARING_BLESS=1 to update it. -->

*Ask* holds an action until you approve it, *deny* refuses it, and *advise* only tells the agent.
[Config](config.md) changes a verdict, and `bearing rules` shows those in force.

The examples assume an activated project on the branch `feature/work`. Its owner has an edit in `src/app.js`, an
untracked `notes/ideas.md`, an ignored `.env`, a stash and an unmerged branch.
";

#[test]
fn the_rules_page_is_the_catalogue() {
    let block = |title: &str, lines: &str| match lines {
        "" => String::new(),
        _ => format!("\n{title}:\n\n```sh\n{lines}\n```\n"),
    };
    let row = |rule: &&Rule| {
        format!("| [`{}`](#{}) | {} | {} |\n", rule.id, rule.id.replace('.', ""), rule.verdict, rule.harm)
    };
    let section = |Rule { id, harm, safer, stops, passes, .. }: &Rule| {
        let examples = block("Stops", stops) + &block("Leaves alone", passes);
        format!("\n## {id}\n\nFor an action that would {harm}. The agent is told: \"{safer}.\"\n{examples}")
    };
    let rows: String = rules::ALL.iter().map(row).collect();
    let sections: String = rules::ALL.iter().copied().map(section).collect();
    let page = format!("{PREFACE}\n| Rule | Verdict | For an action that would |\n|---|---|---|\n{rows}{sections}");
    assert_generated("docs/rules.md", &page);
}

#[test]
fn the_config_schema_is_the_types_and_the_catalogue() {
    let mut schema = schemars::schema_for!(Config).to_value();
    let mut ids: Vec<_> = rules::ALL.iter().flat_map(|rule| [rule.family(), rule.id]).collect();
    ids.sort_unstable();
    ids.dedup();
    schema["$defs"]["RuleId"] = json!({ "type": "string", "anyOf": [{ "enum": ids }, { "pattern": "^own(\\.|$)" }] });
    for list in ["allow", "advise", "deny"] {
        schema["$defs"]["Guard"]["properties"][list]["items"] = json!({ "$ref": "#/$defs/RuleId" });
    }
    schema.sort_all_objects();
    assert_generated("schemas/bearing.schema.json", &format!("{schema:#}\n"));
}
