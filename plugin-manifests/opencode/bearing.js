// Bearing's plugin for OpenCode. Written by `bearing install opencode`.
import { send } from "./bearing/hook.mjs";

/**
 * @typedef {object} Session
 * @property {string} [parent] The session that started this subagent.
 * @property {string} [context] What goes into the system prompt of every request.
 * @property {boolean} [continued] The last message was not the user's.
 * @property {string} [unread] A continuation that the model has not begun to answer.
 * @property {string} [summary] The message that compacts the conversation, whose end is no stop.
 */

/** @type {import("@opencode-ai/plugin").Plugin} */
export default async function bearing({ client, directory }) {
  /** @type {Map<string, Session>} */
  const sessions = new Map();

  /**
   * A session that is resumed raises no event of its own, so each one starts when it is first seen.
   * @param {string} id
   * @param {string} [parent]
   */
  function session(id, parent) {
    let known = sessions.get(id);
    if (!known) {
      sessions.set(id, (known = { parent }));
      known.context = carry(parent ? "subagent-start" : "session-start", id).context;
    }
    return known;
  }

  /**
   * @param {string} id
   * @returns {string}
   */
  function mainSession(id) {
    const { parent } = session(id);
    return parent ? mainSession(parent) : id;
  }

  /**
   * @param {Parameters<typeof send>[0]} event
   * @param {string} id
   * @param {Record<string, unknown>} [fields]
   */
  function carry(event, id, fields) {
    const session_id = mainSession(id);
    const reply = send(event, { session_id, agent_id: id === session_id ? undefined : id, cwd: directory, ...fields });
    if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "info" } }).catch(() => {});
    return reply;
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {boolean} noReply
   */
  const say = (id, text, noReply) =>
    client.session.prompt({ path: { id }, body: { noReply, parts: [{ type: "text", text, synthetic: true }] } });

  /**
   * `opencode run` exits as soon as the session is idle, so the stop is judged at the end of the model's last step.
   * A message that is queued then keeps the turn going.
   * @param {string} id
   */
  async function stop(id) {
    const state = session(id);
    state.unread = carry(state.parent ? "subagent-stop" : "stop", id, { continued: state.continued }).resume;
    if (state.unread) await say(id, state.unread, true);
  }

  return {
    event: async ({ event }) => {
      if (event.type === "session.created") {
        session(event.properties.info.id, event.properties.info.parentID);
      } else if (event.type === "message.updated") {
        const { info } = event.properties;
        if (info.role === "assistant" && info.summary) session(info.sessionID).summary = info.id;
      } else if (event.type === "message.part.updated") {
        const { part } = event.properties;
        if (part.type === "step-start") session(part.sessionID).unread = undefined;
        const ends = part.type === "step-finish" && part.reason === "stop";
        if (ends && part.messageID !== session(part.sessionID).summary) await stop(part.sessionID);
      } else if (event.type === "session.error" && event.properties.sessionID) {
        session(event.properties.sessionID).unread = undefined;
        carry("stop", event.properties.sessionID, { interrupted: true });
      } else if (event.type === "session.idle") {
        // The turn ended before it saw the message.
        const state = session(event.properties.sessionID);
        const { unread } = state;
        state.unread = undefined;
        if (unread) await say(event.properties.sessionID, unread, false);
      }
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      const synthetic = parts.every((part) => part.type === "text" && part.synthetic);
      session(sessionID).continued = synthetic;
      carry("prompt", sessionID, { synthetic });
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const context = sessionID && session(sessionID).context;
      if (context) system.push(context);
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const { deny } = carry("pre-tool", sessionID, { tool_name: tool, call_id: callID, tool_input: args });
      if (deny) throw new Error(deny);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const { context: text } = carry("post-tool", sessionID, { tool_name: tool, call_id: callID, tool_input: args });
      if (!text) return;
      // An MCP tool's result has `content` instead of `output`.
      if ("content" in result && Array.isArray(result.content)) result.content.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    },
  };
}
