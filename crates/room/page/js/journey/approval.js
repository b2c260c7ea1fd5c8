// The owner's one approval: the route, the cadence, and yes or changes.

import { act, button } from "../act.js";
import { h } from "../dom.js";
import { choices, pill } from "../parts.js";
import { openFile } from "./diff.js";
import { reviewers } from "./plan.js";
import { answers, stakes } from "./questions.js";

const ROUTES = {
  "Explorer Journey": "One task at a time, in this checkout.",
  Expedition: "Independent tasks side by side, in worktrees. It costs more tokens.",
};
const CADENCES = [
  { value: "at-end", title: "At the end", note: "Once, on the finished work." },
  { value: "per-wave", title: "After each wave", note: "Before the next one starts." },
  { value: "per-slice", title: "After each task", note: "Thorough, and slowest." },
];

/** What was just chosen, until the plan says the same. @type {{ route?: string, cadence?: string }} */
let choosing = {};

/** @param {Journey} journey @param {string} id @param {Proposal} proposed */
export function approval(journey, id, proposed) {
  const { plan, survey } = proposed;
  const advised = survey.recommendation;
  const chosen = { route: plan.settings.route ?? advised.route, cadence: plan.settings.cadence, ...choosing };
  const choose = async (/** @type {typeof choosing} */ change) => {
    choosing = change;
    await act("journey/choose", { id: journey.id, ...chosen, ...change });
    choosing = {};
  };
  const routes = Object.entries(ROUTES).map(([value, note]) =>
    value === advised.route
      ? { value, title: [value, " ", pill("live", "Recommended")], note: `${note} Here, ${advised.why}.` }
      : { value, title: value, note },
  );
  return h(
    "section.card.focal.stack",
    { key: "approval" },
    h(
      "div",
      {},
      h("h2", {}, "Your approval"),
      h(
        "p.faint",
        {},
        `It covers the scopes and commands above, with ${reviewers(plan)}. Any change to the plan comes back to you.`,
      ),
    ),
    h("div.stack.tight", {}, stakes(proposed)),
    choices("Route", routes, chosen.route, (route) => choose({ route })),
    plan.settings.assurance.length > 0 && choices("Review", CADENCES, chosen.cadence, (cadence) => choose({ cadence })),
    h(
      "div.actions",
      {},
      answers(id, "Approve plan", "Ask for changes"),
      button(".quiet", "Read the plan's file", () => openFile(journey.plan_file)),
    ),
  );
}
