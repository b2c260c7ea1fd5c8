//! Tools that act on this machine.

use bearing_model::Replacement;
use serde_json::Value;

use super::{Call, McpUse, fields};

const PATHS: &str = "path paths filepath filepaths file files filename relativepath pathinproject directory targetfile";

pub(super) fn uses(call: &Call) -> Vec<McpUse> {
    if is_remote(call) || !call.concerns("file files filesystem fs directory folder dir block content symbol lines") {
        return Vec::new();
    }
    let from = call.text("source src from oldpath sourcepath path");
    if let Some((from, to)) = from.zip(call.text("destination dest dst to newpath destinationpath target"))
        && call.does("move rename")
    {
        return vec![McpUse::Move { from: from.into(), to: to.into() }];
    }
    call.texts(PATHS).into_iter().filter_map(|path| use_of(call, path.into())).collect()
}

/// Forges, buckets and drives have files and paths too.
fn is_remote(call: &Call) -> bool {
    fields(call.arguments, "repo repository owner projectid bucket bucketname fileid host").next().is_some()
        || call.concerns("github gitlab bitbucket s3 gdrive drive dropbox onedrive sharepoint figma slack")
}

fn use_of(call: &Call, path: String) -> Option<McpUse> {
    let is_part = call.names("lines line symbol block");
    if call.does("read get view open cat") && !call.names("info metadata stat tree problems overview") {
        Some(McpUse::Read { path })
    } else if call.does("write create save append") {
        let append = call.does("append") || call.is_on("append") || call.text("mode") == Some("append");
        Some(McpUse::Write { path, content: call.text("content contents text data")?.into(), append })
    } else if call.does("delete remove rm unlink") && !is_part {
        Some(McpUse::Delete { path })
    } else if call.does("edit update replace patch modify insert delete remove") {
        let edits = fields(call.arguments, "edits").filter_map(Value::as_array).flatten();
        Some(McpUse::Edit { path, replacements: edits.chain([call.arguments]).filter_map(replacement).collect() })
    } else {
        None
    }
}

fn replacement(edit: &Value) -> Option<Replacement> {
    let text = |keys| fields(edit, keys).find_map(Value::as_str).map(str::to_owned);
    Some(Replacement { old: text("oldtext oldstring oldstr old")?, new: text("newtext newstring newstr new")? })
}

pub(super) fn shell(call: &Call) -> Option<McpUse> {
    if !call.names("shell bash sh terminal command cmd exec execute run process cli call") {
        return None;
    }
    // What is typed into a running process is most often for a shell.
    let keys = if call.names("interact") { "input" } else { "command cmd commandline clicommand shellcommand" };
    let command = fields(call.arguments, keys).find_map(|command| match command {
        Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
        line => line.as_str().map(str::to_owned),
    })?;
    let dir = call.text("cwd dir directory workdir workingdir workingdirectory").map(str::to_owned);
    Some(McpUse::Shell { command, dir })
}
