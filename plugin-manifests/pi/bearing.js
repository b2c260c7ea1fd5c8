// Bearing's extension for Pi. Written by `bearing install pi`.
import { send } from "./bearing/hook.mjs";

/**
 * @param {Parameters<typeof send>[0]} event
 * @param {import("@earendil-works/pi-coding-agent").ExtensionContext} ctx
 * @param {Record<string, unknown>} [fields]
 */
function carry(event, ctx, fields) {
  const session_id = ctx.sessionManager.getSessionId();
  const reply = send(event, { session_id, cwd: ctx.cwd, has_ui: ctx.hasUI, ...fields });
  if (reply.notice) ctx.ui.notify(reply.notice, "info");
  return reply;
}

/** @param {{ toolName: string, toolCallId: string, input: unknown }} event */
const call = (event) => ({ tool_name: event.toolName, call_id: event.toolCallId, tool_input: event.input });

/** @param {import("@earendil-works/pi-coding-agent").ExtensionAPI} pi */
export default function bearing(pi) {
  /** @type {string | undefined} */
  let sessionContext;
  let continued = false;

  pi.on("session_start", (_event, ctx) => {
    sessionContext = carry("session-start", ctx).context;
  });

  pi.on("input", ({ source }, ctx) => {
    continued = false;
    carry("prompt", ctx, { source });
  });

  pi.on("before_agent_start", ({ systemPromptOptions }) => {
    if (sessionContext) systemPromptOptions.sections.bearing = sessionContext;
  });

  pi.on("tool_call", async (event, ctx) => {
    const { deny, ask } = carry("pre-tool", ctx, call(event));
    const refused = deny || (ask && !(await ctx.ui.confirm("Bearing", ask)));
    return refused ? { block: true, reason: deny ?? ask } : undefined;
  });

  pi.on("tool_result", (event, ctx) => {
    const { context: text } = carry("post-tool", ctx, call(event));
    if (!text) return undefined;
    return { content: [...event.content, { type: "text", text }], structuredContent: event.structuredContent };
  });

  pi.on("agent_before_settle", ({ outcome, entries }, ctx) => {
    const { resume: content } = carry("stop", ctx, { outcome, continued });
    if (!content) return undefined;
    continued = true;
    return {
      entries: [...entries, { type: "custom_message", customType: "bearing", content, display: true }],
      continue: true,
    };
  });
}
