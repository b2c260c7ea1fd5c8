//! A hook's input, read in one pass.
//!
//! Only the tool's input is decoded at once. Every other field stays a slice of the input until a host asks for it,
//! so a large tool result is only skipped, and a field that changes its type harms no host that does not read it.

use std::fmt;
use std::path::PathBuf;

use bearing_model::{Call, Detail, Ending, Event};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Fault;
use crate::tools::Tools;

const INPUT_KEYS: [&str; 3] = ["tool_input", "toolInput", "toolArgs"];

#[derive(Default)]
pub struct Payload<'a> {
    fields: Vec<(String, &'a RawValue)>,
    pub input: Value,
}

impl<'a> Payload<'a> {
    pub fn parse(input: &'a [u8]) -> Result<Self, Fault> {
        // Cursor on Windows starts with one or two byte-order marks.
        Ok(serde_json::from_str(std::str::from_utf8(input)?.trim_start_matches('\u{feff}'))?)
    }

    fn raw(&self, key: &str) -> Option<&'a str> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.get())
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    /// `None` when the field is absent or of another type.
    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    /// Hosts write an empty string for "none".
    pub fn text(&self, key: &str) -> Option<String> {
        self.get::<String>(key).filter(|text| !text.is_empty())
    }

    pub fn required(&self, key: &'static str) -> Result<String, Fault> {
        self.text(key).ok_or(Fault::Field(key))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.text(key).is_some_and(|text| text == value)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).unwrap_or(false)
    }

    pub fn is_event(&self, name: &str) -> bool {
        self.is("hook_event_name", name)
    }

    pub fn reports_failure(&self) -> bool {
        self.is_event("PostToolUseFailure")
    }

    /// How a turn that the agent ended by itself stands, given the field that lists background work.
    pub fn finished_unless_busy(&self, tasks_key: &str) -> Ending {
        let busy = self.get::<Vec<IgnoredAny>>(tasks_key).is_some_and(|tasks| !tasks.is_empty());
        if busy { Ending::BackgroundPending } else { Ending::Finished }
    }

    /// The call in `tool_name`, with its id from `id_key`.
    pub fn call(&mut self, tools: &Tools, id_key: &str) -> Result<Call, Fault> {
        let action = tools.action(self.required("tool_name")?, self.input.take())?;
        Ok(Call { id: self.text(id_key), action })
    }

    /// An event from the fields that most hosts spell alike.
    pub fn event(&self, detail: Detail) -> Result<Event, Fault> {
        Ok(self.event_in(self.required("cwd")?.into(), detail))
    }

    pub fn event_in(&self, cwd: PathBuf, detail: Detail) -> Event {
        let session = self.text("session_id").or_else(|| self.text("sessionId")).unwrap_or_default();
        Event { session, agent: self.text("agent_id"), cwd, root: None, can_ask: false, detail }
    }
}

impl<'de> Deserialize<'de> for Payload<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Payload::default())
    }
}

impl<'de> Visitor<'de> for Payload<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            // Grok sends the input twice, and the second copy is only skipped.
            if self.input.is_null() && INPUT_KEYS.contains(&key.as_str()) {
                self.input = map.next_value()?;
            } else {
                self.fields.push((key, map.next_value()?));
            }
        }
        Ok(self)
    }
}
