// A Journey's questions to the owner, each with all that is at stake.

import { act, button, confirm } from "../act.js";
import { h } from "../dom.js";
import { codes, notice, prose } from "../parts.js";
import { count } from "../words.js";
import { patchView } from "./diff.js";
import { review, run } from "./evidence.js";
import { cautions, planView, reviewers } from "./plan.js";

/** @import { Child } from "../dom.js" */

const INSTEAD = "To refuse, change the plan or cancel the Journey.";
const DECLARED = "No hook could tell who gave this verdict. Confirm it only if it was not an author of the work.";

/** @param {string} id @param {Waiting} asked */
export function question(id, asked) {
  const { title, body, yes, no } = wording(asked);
  return [h("h2", {}, title), body, h("div.actions", {}, answers(id, yes, no))];
}

/** @param {string} id @param {string} yes @param {string} [no] */
export function answers(id, yes, no) {
  // A plan is long, and what comes next is at the top.
  const approve = async () => (await act("inbox/approve", { id }, "Approved.")) && scrollTo(0, 0);
  const sendBack = (/** @type {string} */ verb) =>
    confirm({ title: verb, text: null, verb: "Send", asks: "What should change?" }, (why) =>
      act("inbox/refuse", { id, why }, "Sent back."),
    );
  return [button(".primary", yes, approve), no && button("", `${no}…`, () => sendBack(no))];
}

/** @param {Waiting} asked @returns {{ title: string, body: Child, yes: string, no?: string }} */
function wording(asked) {
  switch (asked.waiting) {
    case "plan":
      return {
        title: `Approve the plan “${asked.plan.title}”?`,
        body: proposal(asked),
        yes: "Approve plan",
        no: "Ask for changes",
      };
    case "verdicts":
      return {
        title: "Was this review independent?",
        body: [h("p", {}, DECLARED), asked.reviews.map(review)],
        yes: "Confirm",
      };
    case "branch-verdict": {
      const body = [h("p", {}, DECLARED), codes(Object.keys(asked.files)), review(asked.review)];
      return { title: "Was this review independent?", body, yes: "Confirm" };
    }
    case "task": {
      const body = [
        h("p", {}, prose(asked.outcome)),
        notice("warn", "Why: ", prose(asked.why)),
        asked.runs.map(run),
        h("p.faint", {}, asked.to === "READY" && "It would get three more attempts. ", INSTEAD),
      ];
      return { title: `${asked.id} needs your decision`, body, yes: "Let it go on" };
    }
    case "strays": {
      const body = [
        codes(Object.keys(asked.files)),
        h("p.faint", {}, "If they stay, they get no review. To refuse, undo them."),
      ];
      return { title: "Files changed outside the Journey's tasks", body, yes: "Let them stay" };
    }
    case "candidate": {
      const body = [
        asked.repair_failed && notice("bad", "Its one repair failed."),
        asked.changed.length > 0 && h("p", {}, "Changed since the review: ", codes(asked.changed)),
        asked.reviews.map(review),
        h("p.faint", {}, "If you accept it, its proofs and checks must still pass."),
      ];
      return { title: "No review passes this work", body, yes: "Accept it as it is", no: "Order more work" };
    }
    default: {
      const body = [notice("warn", asked.cause.replace(/^WAITING_ON: /, "")), proposal(asked.proposal)];
      return { title: `Take ${asked.id} over here, with the approvals that it records?`, body, yes: "Take it over" };
    }
  }
}

/** Every command and every scope is in sight, since the yes covers them. @param {Proposal} proposed */
function proposal(proposed) {
  const { plan, survey } = proposed;
  const route = plan.settings.route ?? survey.recommendation.route;
  const size = `${count(plan.tasks.length, "task")} in ${count(plan.waves.length, "wave")}`;
  return [h("p.faint", {}, `${size} · ${route} · ${reviewers(plan)}`), planView(plan, survey), stakes(proposed)];
}

/** What the plan's own text does not show. @param {Proposal} proposed */
export function stakes({ plan, survey, difference, reviews, already_changed: changed }) {
  return [
    difference && h("div.stack.tight", {}, h("h3", {}, "Changed since you approved it"), patchView(difference)),
    cautions(plan, survey),
    changed.length > 0 && notice("warn", "Already changed, and so not reviewed: ", codes(changed)),
    reviews.map(review),
  ];
}
