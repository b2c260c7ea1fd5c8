//! Who gets in.
//!
//! The link's capability is exchanged, once, for a cookie and a pass, and every later request needs both. A browser
//! sends a cookie to every port of 127.0.0.1, so any development server that the owner visits would learn it. The pass
//! is kept in the page's own storage, which other ports cannot read, and a script cannot read the cookie.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use bearing_app::owner::Confirmed;
use tiny_http::{Method, Request};

use crate::http::{Rejection, header};

/// The guard denies an agent's loopback requests to this prefix.
pub const PREFIX: &str = "/bearing/";

pub struct Door {
    address: SocketAddr,
    capability: Secret,
    used: AtomicBool,
    cookie: Secret,
    pass: Secret,
}

/// What a browser gets for the capability.
pub struct Admission {
    pub set_cookie: String,
    pub pass: String,
}

struct Secret(blake3::Hash);

impl Secret {
    fn new() -> Result<Self> {
        let mut bytes = [0; blake3::OUT_LEN];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system gave no random bytes: {error}"))?;
        Ok(Self(bytes.into()))
    }

    /// `Hash` compares in constant time.
    fn is(&self, offered: &str) -> bool {
        blake3::Hash::from_hex(offered).is_ok_and(|offered| offered == self.0)
    }
}

impl Door {
    /// With the link that opens it. A browser never sends a fragment, so that is in no log and no `Referer`.
    pub fn new(address: SocketAddr) -> Result<(Self, String)> {
        let (capability, cookie, pass) = (Secret::new()?, Secret::new()?, Secret::new()?);
        let door = Self { address, capability, used: AtomicBool::new(false), cookie, pass };
        let link = format!("{}/#{}", door.origin(), door.capability.0);
        Ok((door, link))
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Turns away other sites' requests, and those for a name that merely resolves to this machine.
    pub fn require_own_page(&self, request: &Request) -> Result<(), Rejection> {
        if header(request, "Host") != Some(&self.address.to_string()) {
            return Err(Rejection::Host);
        }
        match header(request, "Origin") {
            Some(origin) if origin == self.origin() => Ok(()),
            None if *request.method() == Method::Get => Ok(()),
            _ => Err(Rejection::Origin),
        }
    }

    pub fn exchange(&self, capability: &str) -> Result<Admission, Rejection> {
        if !self.capability.is(capability) || self.used.swap(true, Ordering::SeqCst) {
            return Err(Rejection::Link);
        }
        let set_cookie = format!("{}{}; Path={PREFIX}; HttpOnly; SameSite=Strict", self.cookie_start(), self.cookie.0);
        Ok(Admission { set_cookie, pass: self.pass.0.to_string() })
    }

    pub fn owner(&self, request: &Request) -> Result<Confirmed, Rejection> {
        let start = self.cookie_start();
        let cookies = header(request, "Cookie").unwrap_or_default().split(';');
        let has_cookie = cookies.filter_map(|it| it.trim().strip_prefix(&start)).any(|it| self.cookie.is(it));
        let has_pass = header(request, "Bearing-Pass").is_some_and(|pass| self.pass.is(pass));
        (has_cookie && has_pass).then(Confirmed::in_control_room).ok_or(Rejection::Stranger)
    }

    /// Named after the port, so that two rooms do not replace each other's.
    fn cookie_start(&self) -> String {
        format!("bearing-{}=", self.address.port())
    }
}
