//! The control room: one embedded page, and a loopback server that hands it `bearing_app`'s use cases.
//!
//! It has no rules of its own. `door` decides who is the owner, and `files` what lies inside the project.

mod crew;
mod door;
mod files;
mod http;
mod page;
mod routes;
mod slow;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use bearing_app::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use tiny_http::Server;

use door::Door;
use routes::Desk;

const TICK: Duration = Duration::from_millis(100);

pub struct Room {
    server: Server,
    door: Arc<Door>,
    desk: Arc<Desk>,
    /// Lets one browser in, once.
    pub link: String,
}

impl Room {
    /// Listens on a free port of 127.0.0.1.
    pub fn open(cx: Context) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("no port on 127.0.0.1 could be opened")?;
        let (door, link) = Door::new(listener.local_addr()?)?;
        let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        let closing = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&closing))?;
        }
        Ok(Self { server, door: Arc::new(door), desk: Arc::new(Desk::new(cx, closing)), link })
    }

    /// The address alone, which opens nothing.
    pub fn address(&self) -> String {
        format!("{}/", self.door.origin())
    }

    /// Until Ctrl-C, or until the owner quits from the page.
    pub fn serve(self) -> Result<()> {
        while !self.desk.closing.load(Ordering::SeqCst) {
            if let Some(request) = self.server.recv_timeout(TICK)? {
                let (door, desk) = (Arc::clone(&self.door), Arc::clone(&self.desk));
                thread::spawn(move || http::answer(request, &door, &desk));
            }
        }
        // Lets the reply to the owner's Quit go out.
        thread::sleep(TICK);
        self.desk.crew.stop_all();
        Ok(())
    }
}
