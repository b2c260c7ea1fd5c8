//! A running `bearing start`, and plain HTTP to it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Deserializer, Value, json};

/// It is killed when dropped.
pub struct Room {
    pub process: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    pub capability: String,
    /// What the page sends: `Host` and `Origin`, and once it is in, `Cookie` and `Bearing-Pass`.
    pub headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Room {
    /// `bearing` is the program, with no arguments yet. Nobody has entered.
    pub fn start(mut bearing: Command) -> Self {
        let mut process = bearing.args(["start", "--no-open", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let started: Value =
            Deserializer::from_reader(process.stdout.take().unwrap()).into_iter().next().unwrap().unwrap();
        let (origin, capability) = started["link"].as_str().unwrap().split_once("/#").unwrap();
        let host = origin.trim_start_matches("http://").to_owned();
        let headers = vec![("Host", host.clone()), ("Origin", origin.to_owned())];
        Self { process, host, capability: capability.to_owned(), headers }
    }

    pub fn entered(bearing: Command) -> Self {
        let mut room = Self::start(bearing);
        room.enter();
        room
    }

    #[track_caller]
    pub fn enter(&mut self) -> Response {
        let response = self.post("enter", json!({ "capability": self.capability }));
        self.headers.push(("Bearing-Pass", response.json()["pass"].as_str().unwrap().to_owned()));
        self.headers.push(("Cookie", response.header("Set-Cookie").split(';').next().unwrap().to_owned()));
        response
    }

    pub fn get(&self, route: &str) -> Response {
        self.send(&format!("GET /bearing/{route}"), &self.headers, "")
    }

    pub fn post(&self, route: &str, body: Value) -> Response {
        self.send(&format!("POST /bearing/{route}"), &self.headers, &body.to_string())
    }

    pub fn send(&self, line: &str, headers: &[(&str, String)], body: &str) -> Response {
        let mut head: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        if !head.contains("Transfer-Encoding") {
            head += &format!("Content-Length: {}\r\n", body.len());
        }
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\nConnection: close\r\n{head}\r\n{body}").as_bytes()).unwrap();
        // A server that leaves part of a request unread resets the connection after its reply.
        let mut reply = Vec::new();
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Response { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head: head.into(), body: body.into() }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Response {
    /// The data of a request that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn is(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "not {status} {words:?}: {self:?}");
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap()
    }
}
