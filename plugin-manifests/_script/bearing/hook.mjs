// Carries an event to Bearing's hook binary, which makes every decision. Written by `bearing install`.
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ deny?: string, ask?: string, context?: string, resume?: string, notice?: string }} Reply */

/** Absolute, in the home folder, or relative to this file. */
const WRITTEN = "{{hook_path}}";
const HOOK = WRITTEN.startsWith("~/")
  ? join(homedir(), WRITTEN.slice(2))
  : resolve(dirname(fileURLToPath(import.meta.url)), WRITTEN);
/** Tells this copy's calls from those of another that the host has also loaded. */
const BEARING_SCOPE = isAbsolute(WRITTEN) ? "" : WRITTEN;

/**
 * Never throws. When the hook gives no answer, a tool call is denied and any other event tells the user.
 * @param {"session-start" | "prompt" | "pre-tool" | "post-tool" | "subagent-start" | "subagent-stop" | "stop"} event
 * @param {Record<string, unknown>} payload
 * @returns {Reply}
 */
export function send(event, payload) {
  try {
    const input = JSON.stringify({ ...payload, home: homedir() });
    const env = { ...process.env, BEARING_SCOPE };
    const run = spawnSync(HOOK, [event], { input, env, encoding: "utf8", timeout: 30_000 });
    if (run.status !== 0) throw run.error ?? new Error(run.stderr || `exit ${run.status ?? run.signal}`);
    return JSON.parse(run.stdout || "{}");
  } catch (error) {
    const fault = `Bearing's hook did not answer (${String(error)}). The owner can run: bearing doctor`;
    return event === "pre-tool" ? { deny: fault } : { notice: fault };
  }
}
