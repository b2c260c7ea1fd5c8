// Starting, following and stopping the agents that build and review an approved Journey.

import { act, button } from "../act.js";
import { h } from "../dom.js";
import { code, prose, when } from "../parts.js";
import { count, duration } from "../words.js";
import { hostPicker, status, stopButton } from "./crew.js";

/** The steps that need nobody's decision. */
const RUNNABLE = new Set(["work", "review", "repair", "close"]);

/** @param {Scene} scene */
export function running(scene) {
  const { journey, run } = scene;
  if (run?.running) {
    const title =
      { reviewing: "Reviewing the work", repairing: "Making the one repair" }[String(journey.phase)] ?? "Building";
    return h(
      "section.card",
      { key: "run" },
      status("live", title, `${run.told.at(-1)?.text} · ${spent(run)}`, stopButton(journey.id)),
    );
  }
  if (journey.ending === "complete") {
    const text = `Every proof and check passed on the delivered files.${run ? ` Last run: ${spent(run)}.` : ""}`;
    return h("section.card", { key: "run" }, status("good", "Done, with evidence", text));
  }
  const canRun = journey.here && !journey.held && RUNNABLE.has(journey.next.step);
  if (!canRun && (journey.ending || !run?.stop || scene.questions.length > 0)) return null;
  return h("section.card.focal.stack", { key: "run" }, standing(run), canRun && starter(scene));
}

/** @param {RunStatus | null} run */
function standing(run) {
  if (!run)
    return status("plain", "Ready to build", [
      "Run it here, or ask an agent in a chat to go on. ",
      code("bearing run"),
      " does the same.",
    ]);
  if (!run.stop)
    return status("warn", "The run was cut short", "Nothing is lost. Running it again repeats no finished task.");
  const { kind, what, why, decision, detail } = run.stop;
  return [
    status(
      kind === "cancelled" ? "plain" : "warn",
      `${what} stopped`,
      prose(`Why: ${why}.\n${decision}.`),
      kind === "approval" && h("a.button", { href: "#/inbox" }, "Open the Inbox"),
    ),
    detail && h("details", {}, h("summary.faint", {}, "Details"), h("pre.command", {}, detail)),
  ];
}

/** @param {Scene} scene */
function starter({ journey: { id, state }, conversation, run }) {
  const { picked, picker } = hostPicker(
    state.lineup ? "Who fills the roles that your lineup leaves open?" : "Who builds and reviews it?",
    conversation?.host,
  );
  return [
    picker,
    h(
      "div.actions",
      {},
      button(".primary", run ? "Run again" : "Start the run", () => act("journey/run", { id, host: picked })),
    ),
  ];
}

/** @param {RunStatus} run */
function spent({ spent: { millis, tokens, dispatches, uncounted } }) {
  return dispatches > uncounted
    ? `${duration(millis)}, ${count(tokens.input + tokens.output, "token")}`
    : duration(millis);
}

/** @param {RunStatus} run */
export function runLog({ told }) {
  return h(
    "ol.rows",
    {},
    told.map(({ at, text }) => h("li.row", {}, h("span.grow", {}, prose(text)), h("small", {}, when(at)))),
  );
}
