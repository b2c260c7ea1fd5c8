//! Any bytes as each event of each host.

#![no_main]

use bearing_model::{Answer, Detail, EventKind};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut actions = Vec::new();
    for host in bearing_hosts::ALL {
        for kind in EventKind::ALL {
            let stop = Answer::Ask("The reason".to_owned()).into();
            let received = host.parse(kind, input);
            let reply = match &received {
                Ok(received) => received.reply(kind, &stop),
                Err(unreadable) => unreadable.host.reply(kind, &stop),
            };
            assert!(reply.is_empty() || serde_json::from_str::<Value>(&reply).is_ok(), "{host:?} sends {reply}");
            if kind == EventKind::PreTool {
                assert!(reply.contains("The reason"), "{host:?} cannot stop the call");
            }
            if let Ok(Detail::PreTool(call)) = received.map(|received| received.event.detail)
                && !actions.contains(&call.action)
            {
                bearing_fuzz::verdict(actions.push_mut(call.action));
            }
        }
    }
});
