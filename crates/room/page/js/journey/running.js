// Starting, following and stopping the agents that build and review an approved Journey.

import { act, button } from "../act.js";
import { h } from "../dom.js";
import { code, form, prose, when } from "../parts.js";
import { drafts } from "../state.js";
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
  // A review that ran to its end leaves nothing to explain, and nor does a decision that has since been made.
  const isOver = canRun && run?.ended && (!run.stop || run.stop.kind === "owner");
  const last = isOver ? null : run;
  return h("section.card.focal.stack", { key: "run" }, standing(last), canRun && starter(scene, last));
}

/** @param {RunStatus | null} run */
function standing(run) {
  if (!run)
    return status("plain", "Ready to run", [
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

/** @param {Scene} scene @param {RunStatus | null} last */
function starter({ journey: { id, state, plan, survey }, conversation }, last) {
  const { picked, picker } = hostPicker(
    state.lineup ? "Who fills the roles that your lineup leaves open?" : "Who builds and reviews it?",
    conversation?.host,
  );
  const hasLanes = (plan.settings.route ?? survey.recommendation.route) === "Expedition";
  const [budget, jobs] = ["budget", "jobs"].map((name) => Number(drafts.get(name)) || undefined);
  return form(
    ".stack",
    () => act("journey/run", { id, host: picked, budget, jobs: hasLanes ? jobs : undefined }),
    picker,
    h("div.limits", {}, limit("budget", "Token budget", "No ceiling"), hasLanes && limit("jobs", "Lanes at once", "3")),
    h("div.actions", {}, button(".primary", last ? "Run again" : "Start the run")),
  );
}

/** @param {string} name @param {string} label @param {string} placeholder */
function limit(name, label, placeholder) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => drafts.set(name, target.value);
  // A number box would report a mistyped budget as empty, which is no ceiling.
  const digits = { inputmode: "numeric", pattern: "[1-9][0-9]{0,14}", title: "A whole number, in digits only" };
  const box = h("input", { ...digits, placeholder, value: drafts.get(name), oninput });
  return h("label.field", { key: name }, h("span", {}, label), box);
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
