//! A model API on loopback that plays back a list of turns and records what it is sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use super::apis::Api;

#[derive(Clone, Debug)]
pub enum Turn {
    Text(String),
    /// A string as `input` is a free-form call. Codex groups some tools in a `namespace`.
    Call {
        name: String,
        input: Value,
        namespace: Option<String>,
    },
}

impl Turn {
    pub fn call(name: &str, input: Value) -> Self {
        Self::Call { name: name.into(), input, namespace: None }
    }
}

/// It stops when it is dropped.
pub struct Model {
    pub url: String,
    server: Arc<Server>,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    /// The last one takes every request that no other wants.
    lanes: Vec<Lane>,
    requests: Vec<Value>,
}

struct Lane {
    wants: Box<dyn Fn(&Value) -> bool + Send>,
    turns: VecDeque<Turn>,
}

impl Model {
    pub fn start(turns: Vec<Turn>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let model = Self { url: format!("http://{}", server.server_addr()), server, script: Arc::default() };
        let (server, script) = (model.server.clone(), model.script.clone());
        thread::spawn(move || server.incoming_requests().for_each(|request| serve(request, &script)));
        model.with_lane(|_| true, turns)
    }

    /// Plays other turns to the requests that `wants` picks, such as a subagent's or another model name's.
    pub fn with_lane(self, wants: impl Fn(&Value) -> bool + Send + 'static, turns: Vec<Turn>) -> Self {
        self.script.lock().unwrap().lanes.insert(0, Lane { wants: Box::new(wants), turns: turns.into() });
        self
    }

    /// Those that took a turn, in order.
    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().unwrap().requests.clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Script {
    /// The turn, and a number for its ids.
    fn next(&mut self, request: &Value) -> (Turn, usize) {
        if is_aside(request) {
            return (Turn::Text("ok".into()), 0);
        }
        self.requests.push(request.clone());
        let turn = self.lanes.iter_mut().find(|lane| (lane.wants)(request)).and_then(|lane| lane.turns.pop_front());
        (turn.unwrap_or_else(|| Turn::Text("Done.".into())), self.requests.len())
    }
}

/// A request for a title or a summary, which takes no turn. It offers no tools, or forces one.
fn is_aside(request: &Value) -> bool {
    let offers = |holder: &Value| holder["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    let forced = request["tool_choice"]["name"].is_string() || request["tool_choice"]["function"]["name"].is_string();
    // Codex carries its tools in an input item, even when it only wants a title.
    let wants_title = request["text"].to_string().contains(r#""required":["title"]"#);
    let inline = !wants_title && request["input"].as_array().is_some_and(|items| items.iter().any(offers));
    forced || !(offers(request) || inline)
}

fn serve(mut request: Request, script: &Mutex<Script>) {
    let path = request.url().split('?').next().unwrap().to_owned();
    let (kind, text) = match Api::at(&path).filter(|_| *request.method() == Method::Post) {
        Some(api) => {
            let Ok(body) = serde_json::from_reader::<_, Value>(request.as_reader()) else { return };
            let (turn, number) = script.lock().unwrap().next(&body);
            if body["stream"] == true || path.ends_with(":streamGenerateContent") {
                ("text/event-stream", api.stream(&turn, number))
            } else {
                ("application/json", api.message(&turn, number).to_string())
            }
        }
        // A list of models, or a count of tokens.
        None => {
            let models = json!([{ "id": "scripted", "object": "model" }]);
            let answer = json!({ "object": "list", "data": models, "input_tokens": 1, "totalTokens": 1 });
            ("application/json", answer.to_string())
        }
    };
    // A host that is exiting may hang up first.
    let _ = request.respond(Response::from_string(text).with_header(Header::from_bytes("content-type", kind).unwrap()));
}
