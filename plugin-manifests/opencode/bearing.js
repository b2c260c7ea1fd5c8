// Bearing's plugin for OpenCode. Written by `bearing install opencode`.
import { send } from "./bearing/hook.mjs";

/** @typedef {{ parent?: string, context?: string, continued?: boolean, interrupted?: boolean }} Session */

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

  /** @param {string} id */
  async function stop(id) {
    const state = session(id);
    const { continued, interrupted } = state;
    const { resume: text } = carry(state.parent ? "subagent-stop" : "stop", id, { continued, interrupted });
    if (!text) return;
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text, synthetic: true }] } });
  }

  return {
    event: async ({ event }) => {
      if (event.type === "session.created") session(event.properties.info.id, event.properties.info.parentID);
      if (event.type === "session.error" && event.properties.sessionID) {
        session(event.properties.sessionID).interrupted = true;
      }
      if (event.type === "session.idle") await stop(event.properties.sessionID);
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      const synthetic = parts.every((part) => part.type === "text" && part.synthetic);
      Object.assign(session(sessionID), { continued: synthetic, interrupted: false });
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
