//! One request, from the door to its reply.

use std::io::Read;

use anyhow::Result;
use bearing_app::Refusal;
use bearing_catalogue::secrets::mask;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tiny_http::{Header, Method, Request, Response};

use crate::door::{Door, PREFIX};
use crate::page;
use crate::routes::{self, Desk};

const LARGEST_BODY: usize = 64 << 10;

const HEADERS: [(&str, &str); 6] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

/// A request that reaches no use case.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("The control room answers only at the address that `bearing start` opened.")]
    Host,
    #[error("The control room answers only its own page.")]
    Origin,
    #[error("This link has been used, or belongs to another control room. Run `bearing start` for a new one.")]
    Link,
    #[error("This browser has not been let in. Run `bearing start` for a new link.")]
    Stranger,
    #[error("That is more than {} KiB of text. Shorten it, or name a file that holds the rest.", LARGEST_BODY >> 10)]
    TooLarge,
    #[error("The request cannot be read: {0}.")]
    Malformed(String),
    #[error("There is nothing at this address.")]
    Unknown,
}

impl Rejection {
    fn status(&self) -> u16 {
        match self {
            Self::Malformed(_) => 400,
            Self::Link | Self::Stranger => 401,
            Self::Host | Self::Origin => 403,
            Self::Unknown => 404,
            Self::TooLarge => 413,
        }
    }
}

/// A request's query or body.
pub struct Input(Value);

impl Input {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Rejection> {
        serde_json::from_value(self.0).map_err(malformed)
    }

    fn of_query(query: &str) -> Self {
        let decoded = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(name, value)| (decoded(name), Value::from(decoded(value)))).collect::<Map<_, _>>().into())
    }

    fn of_body(request: &mut Request) -> Result<Self, Rejection> {
        if request.body_length().is_some_and(|length| length > LARGEST_BODY) {
            return Err(Rejection::TooLarge);
        }
        // A chunked body declares no length.
        let mut body = Vec::new();
        request.as_reader().take(LARGEST_BODY as u64 + 1).read_to_end(&mut body).map_err(malformed)?;
        if body.len() > LARGEST_BODY {
            return Err(Rejection::TooLarge);
        }
        serde_json::from_slice(&body).map(Self).map_err(malformed)
    }
}

fn malformed(error: impl ToString) -> Rejection {
    Rejection::Malformed(error.to_string())
}

struct Reply {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
    set_cookie: Option<String>,
}

impl Reply {
    fn json(status: u16, json: &str) -> Self {
        Self { status, kind: "application/json", body: json.into(), set_cookie: None }
    }

    fn masked(status: u16, value: &Value) -> Self {
        Self::json(status, &mask(&value.to_string()))
    }

    fn of_error(error: &anyhow::Error) -> Self {
        let is_outside = matches!(error.downcast_ref(), Some(bearing_workspace::Error::Outside(_)));
        let otherwise = if is_outside || error.is::<Refusal>() { 409 } else { 500 };
        Self::masked(
            error.downcast_ref().map_or(otherwise, Rejection::status),
            &json!({ "error": format!("{error:#}") }),
        )
    }
}

pub fn answer(mut request: Request, door: &Door, desk: &Desk) {
    let Reply { status, kind, body, set_cookie } =
        reply(&mut request, door, desk).unwrap_or_else(|error| Reply::of_error(&error));
    let own = [("Content-Type", kind)].into_iter().chain(set_cookie.as_deref().map(|cookie| ("Set-Cookie", cookie)));
    let headers = HEADERS.into_iter().chain(own).filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response = Response::new(status.into(), headers.collect(), body.as_slice(), Some(body.len()), None);
    // A browser that has gone needs no answer.
    let _ = request.respond(response.with_chunked_threshold(usize::MAX));
}

fn reply(request: &mut Request, door: &Door, desk: &Desk) -> Result<Reply> {
    door.require_own_page(request)?;
    let (method, url) = (request.method().clone(), request.url().to_owned());
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    Ok(match (method, path.strip_prefix(PREFIX)) {
        (Method::Get, None) => {
            let (kind, body) = page::file(path).ok_or(Rejection::Unknown)?;
            Reply { status: 200, kind, body: body.into(), set_cookie: None }
        }
        (Method::Post, Some("enter")) => enter(door, Input::of_body(request)?)?,
        (Method::Get, Some(route)) => {
            door.owner(request)?;
            Reply::masked(200, &routes::read(desk, route, Input::of_query(query))?)
        }
        (Method::Post, Some(route)) => {
            let owner = door.owner(request)?;
            Reply::masked(200, &routes::act(desk, &owner, route, Input::of_body(request)?)?)
        }
        _ => return Err(Rejection::Unknown.into()),
    })
}

fn enter(door: &Door, input: Input) -> Result<Reply, Rejection> {
    #[derive(Deserialize)]
    struct Knock {
        capability: String,
    }
    let admission = door.exchange(&input.read::<Knock>()?.capability)?;
    let body = json!({ "pass": admission.pass }).to_string();
    Ok(Reply { set_cookie: Some(admission.set_cookie), ..Reply::json(200, &body) })
}

/// `None` unless the request has exactly one such header.
pub fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let mut found = request.headers().iter().filter(|header| header.field.equiv(name));
    found.next().filter(|_| found.next().is_none()).map(|header| header.value.as_str())
}
