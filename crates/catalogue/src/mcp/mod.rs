//! What a call to an MCP tool would do, going by the tool's name and its arguments.

mod files;
mod listed;
#[cfg(test)]
mod tests;

use bearing_model::Replacement;
use serde_json::Value;

use crate::Match;
use crate::words::{self, among};

/// Paths are as the call gave them, so they may be relative or start with `~`.
#[derive(Clone, Debug, PartialEq)]
pub enum McpUse {
    Listed(Match),
    Shell { command: String, dir: Option<String> },
    Read { path: String },
    Write { path: String, content: String, append: bool },
    Edit { path: String, replacements: Vec<Replacement> },
    Delete { path: String },
    Move { from: String, to: String },
}

/// `tool` is the tool's own name, without the host's `mcp__server__` prefix.
pub fn judge(server: Option<&str>, tool: &str, arguments: &Value) -> Vec<McpUse> {
    // Some servers wrap all their arguments in one object.
    let is_wrapper = arguments.as_object().is_some_and(|object| object.len() == 1);
    let inner =
        fields(arguments, "params parameters input args arguments").find(|inner| is_wrapper && inner.is_object());
    let arguments = inner.unwrap_or(arguments);
    let call = Call { server: server.unwrap_or_default(), tool, arguments };
    // Servers ignore an argument that they do not know, and tools that delete seldom know this one.
    if call.is_on("dryrun") && !call.does("delete drop destroy uninstall") {
        return Vec::new();
    }
    let local = files::uses(&call);
    if !local.is_empty() {
        return local;
    }
    let queries = listed::in_queries(&call);
    let by_name = queries.is_empty().then(|| listed::by_name(&call).or_else(|| by_operation(&call))).flatten();
    queries.into_iter().chain(by_name).map(McpUse::Listed).chain(files::shell(&call)).collect()
}

/// Some tools take their verb as an argument, so that `label_write` with `"method": "delete"` is `delete_label`.
fn by_operation(call: &Call) -> Option<Match> {
    let operation = call.text("operation action method subcommand command").filter(|it| !it.contains(' '))?;
    let nouns = words::split(call.tool).filter(|word| !among(word, "write manage management generic"));
    let tool = [operation].into_iter().chain(nouns).collect::<Vec<_>>().join("_");
    // A request's method is judged with its address.
    listed::by_name(&Call { tool: &tool, ..*call }).filter(|_| call.text("url").is_none())
}

struct Call<'a> {
    server: &'a str,
    tool: &'a str,
    arguments: &'a Value,
}

impl Call<'_> {
    /// The first verb in the tool's name, which is the one that counts: `list_deleted_items`, `get_deploy`.
    fn verb(&self) -> &str {
        const VERBS: &str = "get list read search find show describe view fetch count check preview plan explain \
            validate analyze simulate generate estimate lookup inspect download open cat create add insert write \
            save append edit update set replace patch modify move rename undo restore cancel delete remove rm del \
            unlink drop destroy terminate purge truncate wipe flush flushall flushdb erase clear reset uninstall \
            deploy redeploy promote rollback publish unpublish merge push apply scale upgrade install migrate run \
            execute exec start restart pause drain cordon teardown";
        words::split(self.tool).find(|word| among(word, VERBS)).unwrap_or_default()
    }

    fn does(&self, verbs: &str) -> bool {
        among(self.verb(), verbs)
    }

    fn names(&self, list: &str) -> bool {
        words::split(self.tool).any(|word| among(word, list))
    }

    /// Whether the server's name or the tool's holds one of the words.
    fn concerns(&self, list: &str) -> bool {
        self.names(list) || among(self.server, list) || words::split(self.server).any(|word| among(word, list))
    }

    fn text(&self, keys: &str) -> Option<&str> {
        fields(self.arguments, keys).find_map(Value::as_str)
    }

    /// The strings under these keys, alone or in a list.
    fn texts(&self, keys: &str) -> Vec<&str> {
        let values = fields(self.arguments, keys);
        values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
            .filter_map(Value::as_str)
            .collect()
    }

    fn is_on(&self, keys: &str) -> bool {
        fields(self.arguments, keys).any(|value| value == true)
    }
}

/// An object's values under these keys, in any case style.
fn fields<'a>(object: &'a Value, keys: &str) -> impl Iterator<Item = &'a Value> {
    let entries = object.as_object().into_iter().flatten();
    entries.filter(move |(key, _)| among(&key.replace(['_', '-'], ""), keys)).map(|(_, value)| value)
}
