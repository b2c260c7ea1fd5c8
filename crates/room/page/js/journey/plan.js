// The plan: what is promised, how it is proved, and who may change what.

import { h } from "../dom.js";
import { code, codes, icon, notice, prose, section } from "../parts.js";
import { count, roleName, sentence } from "../words.js";

/** @type {Record<string, Tone>} */
const TONES = {
  IN_PROGRESS: "live",
  VALIDATING: "live",
  REVIEWING: "live",
  EVIDENCE_READY: "good",
  ACCEPTANCE: "good",
  COMPLETE: "good",
  CORRECTION_REQUIRED: "bad",
  OWNER_DECISION_REQUIRED: "bad",
  WAITING_ON: "warn",
};

/** @param {Plan} plan @param {Survey} survey */
export function planView(plan, survey) {
  return h("div.stack.loose", { key: "plan" }, section("Tasks", waves(plan, survey, [])), terms(plan));
}

/** All of the plan but its tasks. @param {Plan} plan */
export function terms(plan) {
  const stated = (/** @type {Statement} */ { id, text }) => {
    const proofs = plan.proofs.filter(({ requirement }) => requirement === id);
    return h("li.row.top", {}, h("span.id", {}, id), h("div.grow", {}, h("p", {}, prose(text)), proofs.map(proved)));
  };
  return [
    section("Requirements", h("ul.rows", {}, plan.requirements.map(stated))),
    section("Design", h("ul.rows", {}, plan.decisions.map(stated))),
    plan.notes
      .filter(({ title }) => title)
      .map(({ title, markdown }) => section(title, h("p.written", {}, prose(markdown.trim())))),
  ];
}

/** One column for each wave. With `lines`, each task shows how far it has come. */
export function waves(/** @type {Plan} */ plan, /** @type {Survey} */ survey, /** @type {TaskLine[]} */ lines) {
  const card = (/** @type {Plan["tasks"][number]} */ { id, outcome, scope, depends_on: after }) => {
    const line = lines.find((each) => each.id === id);
    const tone = TONES[line?.state ?? ""] ?? "plain";
    const isTroubled = tone === "bad" || tone === "warn";
    return h(
      `li.task.${tone}`,
      { key: id },
      h(
        "p.meta",
        {},
        h("span.id", {}, id),
        after.length > 0 && h("small", {}, `after ${after.join(", ")}`),
        line && h("span.state", {}, icon(tone), sentence(line.state)),
      ),
      h("p", {}, prose(outcome)),
      h("p", {}, h("span.unseen", {}, "May change "), codes(scope)),
      survey.marks.filter(({ on }) => on === id).map(({ what }) => h("p.mark", {}, icon("warn"), `It ${what}`)),
      line && line.failures > 0 && h("small", {}, count(line.failures, "failed attempt")),
      isTroubled && h("small", {}, prose(line?.why ?? "")),
    );
  };
  const wave = (/** @type {string[]} */ ids, /** @type {number} */ index) =>
    h(
      "li.wave",
      {},
      h("h3", {}, `Wave ${index + 1}`),
      h("ul.stack.tight", {}, plan.tasks.filter(({ id }) => ids.includes(id)).map(card)),
    );
  return h("ol.waves", {}, plan.waves.map(wave));
}

/** @param {Plan} plan */
export function reviewers({ settings: { assurance, cadence } }) {
  if (assurance.length === 0) return "no review: the checks alone close it";
  const often = { "per-wave": "after each wave", "per-slice": "after each task" }[cadence] ?? "at the end";
  return `an independent review ${often} (${assurance.map(roleName).join(", ")})`;
}

/** @param {Plan} plan @param {Survey} survey */
export function cautions({ settings }, { marks, gaps }) {
  return [
    gaps.map(({ capability }) => notice("bad", "The plan needs ", code(capability), ", which is not on this machine.")),
    marks.map(({ on, what }) => notice("warn", `${on} ${what}.`)),
    settings.allowed_actions.length > 0 &&
      notice("warn", "Approving also allows, without asking: ", codes(settings.allowed_actions)),
    settings.prohibited_paths.length > 0 && notice("plain", "No task may change ", codes(settings.prohibited_paths)),
  ];
}

/** @param {Proof} proof */
function proved(proof) {
  return h("p.faint", {}, "Proved by ", code(proof.command), ", which fails when ", prose(proof.fails_when));
}
