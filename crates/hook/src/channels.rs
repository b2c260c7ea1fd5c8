//! Gets text to the model and to the user on hosts that listen only at some events.

use bearing_catalogue::secrets::mask;
use bearing_model::{Answer, Detail, Reply};
use bearing_workspace::Error;

use crate::bearing_command;
use crate::hook::Hook;

/// Holds context that this event cannot carry, and sends it with the next one that can. Of two hooks, one speaks.
pub fn route(hook: &Hook, mut reply: Reply) -> Reply {
    let Some(session) = hook.session() else { return reply };
    let is_heard = hook.host().can.takes_context(hook.kind) && hook.event().detail != Detail::Compacted;
    match &reply.answer {
        Answer::Context(text) if hook.is_echo(text) => reply.answer = Answer::Silent,
        Answer::Context(text) if !is_heard => session.hold(text),
        Answer::Context(text) => reply.answer = Answer::Context(joined(session.take_held(), text)),
        Answer::Silent if is_heard => reply.answer = session.take_held().map_or(Answer::Silent, Answer::Context),
        _ => {}
    }
    reply
}

/// Tells the user, once a session, why part of their config is not in force.
pub fn mention_config(hook: &Hook, mut reply: Reply) -> Reply {
    let notice_at = hook.host().can.notice_at;
    let is_heard = notice_at.contains(&hook.kind);
    let reads_config = matches!(hook.event().detail, Detail::SessionStart | Detail::Prompt { .. } | Detail::PreTool(_));
    // A host that never shows a notice can still have the agent pass it on.
    let is_relayed = notice_at.is_empty() && matches!(reply.answer, Answer::Silent | Answer::Context(_));
    if !(is_heard || is_relayed) || !reads_config {
        return reply;
    }
    let config = hook.config();
    let broken = config.problems.iter().map(|problem| format!("Bearing: {problem} The built-in rules still apply."));
    let waiting = config.waiting.first().map(|entry| {
        format!("Bearing: bearing.toml loosens the guard ({entry}). To let it, run: {} approve", bearing_command())
    });
    let is_homeless = hook.dirs.is_none() && hook.event().detail == Detail::SessionStart;
    let homeless =
        is_homeless.then(|| format!("Bearing: {}. The guard still runs, but saves no checkpoints.", Error::NoHome));
    for news in
        broken.chain(waiting).chain(homeless).filter(|text| hook.session().is_none_or(|session| session.is_news(text)))
    {
        let news = mask(&news);
        if is_heard {
            reply.notice = Some(joined(reply.notice, &news));
        } else {
            let earlier = if let Answer::Context(text) = reply.answer { Some(text) } else { None };
            reply.answer = Answer::Context(joined(earlier, &format!("Tell the user: {news}")));
        }
    }
    reply
}

fn joined(earlier: Option<String>, text: &str) -> String {
    earlier.map_or_else(|| text.to_owned(), |earlier| format!("{earlier}\n{text}"))
}
