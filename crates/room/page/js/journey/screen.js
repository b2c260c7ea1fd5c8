// One Journey, from the request to the evidence.

import { act, button, confirm, offer, tell } from "../act.js";
import { call, messageOf } from "../api.js";
import { h } from "../dom.js";
import { heading, icon, loaded, notice, pill, prose, section, tabs, when } from "../parts.js";
import { load } from "../state.js";
import { sentence } from "../words.js";
import { approval } from "./approval.js";
import { changes } from "./diff.js";
import { evidence } from "./evidence.js";
import { planView, terms, waves } from "./plan.js";
import { conversation, request } from "./planning.js";
import { question } from "./questions.js";
import { runLog, running } from "./running.js";

const STEPS = ["Plan", "Approve", "Build", "Review", "Done"];

/** @param {string[]} place */
export function journey([id, tab]) {
  return loaded(load("journey", { id }), (scene) => {
    if (!scene.journey) return request();
    // With its name in the address, the Journey stays on screen when it closes.
    if (!id) location.replace(`#/journey/${encodeURIComponent(scene.journey.id)}`);
    return opened(scene, tab);
  });
}

/** @param {Summary} summary @returns {[Tone, string]} */
export function standing({ ending, lease, phase, next }) {
  if (ending) return [ending === "complete" ? "good" : "plain", sentence(ending)];
  if (lease === "paused") return ["plain", "Paused"];
  if (next.step === "approve" || next.step === "owner") return ["warn", "Waiting for you"];
  return ["live", sentence(phase)];
}

/** @param {Scene} scene @param {string | undefined} tab */
function opened(scene, tab) {
  const { journey: shown, questions } = scene;
  const { plan, survey, held, phase } = shown;
  offer(questions);
  const intro = plan.notes.find(({ title }) => !title)?.markdown.trim();
  const isRouted = ["working", "asking"].includes(scene.conversation?.stage ?? "");
  const asked = (/** @type {Item} */ item) => {
    if (item.kind !== "journey") return null;
    if (item.question.waiting === "plan") return approval(shown, item.id, item.question);
    return h("section.card.focal.stack", { key: item.id }, question(item.id, item.question));
  };
  const isDraft = phase === "planning" || plan.problems.length > 0;
  return [
    heading([shown.title, " ", pill(...standing(shown))], prose(intro ?? shown.id), controls(shown)),
    shown.ending !== "cancelled" && steps(shown, isRouted),
    h("div", {}, held && notice("bad", prose(`${held.cause}. ${held.next}.`))),
    isDraft && shown.here && conversation(scene),
    isDraft
      ? [plan.problems.length === 0 && !isRouted && planView(plan, survey), questions.map(asked)]
      : [
          questions.map(asked),
          running(scene),
          h("section", { key: "waves", "aria-label": "Waves" }, waves(plan, survey, shown.tasks)),
          details(scene, tab),
        ],
  ];
}

/** @param {Journey} shown @param {boolean} isRouted */
function steps({ phase, next }, isRouted) {
  const planning = next.step === "approve" && !isRouted ? 1 : 0;
  const reached = { planning, working: 2, reviewing: 3, repairing: 3, closed: STEPS.length }[phase];
  const step = (/** @type {string} */ name, /** @type {number} */ index) =>
    h(
      index < reached ? "li.done" : "li",
      { "aria-current": index === reached && "step" },
      h("span.dot", {}, index < reached ? icon("good") : index + 1),
      name,
    );
  return h("ol.steps", { key: "steps", "aria-label": "Progress" }, STEPS.map(step));
}

/** @param {Journey} shown */
function controls({ id, here, lease, ending }) {
  const text = "The checkout is freed. The plan, its records and every change made so far stay where they are.";
  const cancel = () =>
    confirm({ title: "Cancel this Journey?", text, verb: "Cancel the Journey", grave: true, asks: "Why?" }, (why) =>
      act("journey/cancel", { id, why }, "Cancelled."),
    );
  const [turn, done] =
    lease === "paused" ? ["resume", "Resumed."] : ["pause", "Paused. Its scope is lifted until you resume it."];
  return h(
    "div.actions",
    {},
    button(".quiet", "Export", () => exportJourney(id)),
    here && button(".quiet", sentence(turn), () => act(`journey/${turn}`, { id }, done)),
    here && button(".quiet", "Cancel…", cancel),
    ending && h("a.button", { href: "#/journey" }, "New Journey"),
  );
}

/** @param {Scene} scene @param {string | undefined} tab */
function details({ journey: shown, story, proofs, run }, tab) {
  const panes = {
    evidence: () => evidence(shown, proofs),
    changes: () => changes(shown.id),
    plan: () => terms(shown.plan),
    activity: () => [
      run && section("The latest run", runLog(run)),
      section("On record", h("ol.rows", {}, story.map(told))),
    ],
  };
  const names = /** @type {(keyof typeof panes)[]} */ (Object.keys(panes));
  const current = names.find((name) => name === tab) ?? "evidence";
  const address = `#/journey/${encodeURIComponent(shown.id)}`;
  return [
    tabs(
      "Details",
      names.map((name) => [`${address}/${name}`, sentence(name), name === current]),
    ),
    h("div.stack.pane", { key: current }, panes[current]()),
  ];
}

/** @param {string} id */
export async function exportJourney(id) {
  try {
    const exported = await call(`journey/export?${new URLSearchParams({ id })}`);
    const href = URL.createObjectURL(new Blob([JSON.stringify(exported, null, 2)], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: `${id}.json` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    tell("bad", messageOf(error));
  }
}

/** @param {Scene["story"][number]} each */
function told({ at, by, text }) {
  return h("li.row", {}, h("span.grow", {}, prose(text)), h("small", {}, by === "owner" && "you · ", when(at)));
}
