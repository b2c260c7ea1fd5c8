//! Any bytes as each event of each host.

#![no_main]

use bearing_model::{Answer, EventKind};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for host in bearing_hosts::ALL {
        for kind in EventKind::ALL {
            if let Ok(received) = host.parse(kind, input) {
                received.reply(kind, &Answer::Ask("Stopped".to_owned()).into());
            }
        }
    }
});
