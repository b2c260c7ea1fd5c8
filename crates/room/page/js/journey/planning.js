// From a typed request to a written plan.

import { act, button } from "../act.js";
import { h } from "../dom.js";
import { choices, field, form, heading, notice, pill, prose } from "../parts.js";
import { drafts } from "../state.js";
import { duration, sentence } from "../words.js";
import { hostPicker, hostTitle, status, stopButton } from "./crew.js";

/** @import { Child } from "../dom.js" */

const PROMISES = [
  ["You approve once", "The agent reads the project, asks what it cannot find out, and writes a plan."],
  ["It stays in scope", "Each task may change only its own files, and Bearing runs its proofs."],
  ["Someone else reviews it", "A fresh process judges the work. No agent certifies its own."],
];

export function request() {
  const { picked, picker } = hostPicker("Who plans it?");
  const send = async () => {
    if (await act("planning/begin", { request: drafts.get("request"), host: picked })) drafts.set("request", "");
  };
  const placeholder = "Limit each client to 100 requests a minute, without changing today's responses.";
  return [
    heading("New Journey", "For work that is large or risky. Small changes never need one."),
    form(
      ".card.stack",
      () => picked && send(),
      field("request", "What do you want built?", { rows: 5, required: true, placeholder }),
      picker,
      picked &&
        h(
          "div.actions",
          {},
          button(".primary", "Start planning"),
          h("small", {}, "No code changes until you approve the plan."),
        ),
    ),
    h(
      "ol.choices",
      {},
      PROMISES.map(([title, text]) => h("li.inset", {}, h("h3", {}, title), h("p.faint", {}, text))),
    ),
  ];
}

/** @param {Scene} scene */
export function conversation({ journey, questions, conversation: talk, sent_back: sentBack }) {
  const exchanges = talk && [
    said("You asked for", talk.request),
    talk.answered.map(({ question, answer }) => said(question, answer)),
  ];
  const asked = questions.find((item) => item.kind === "planning");
  const now = asked ? asking(asked.id, asked.conversation) : turn(journey, talk, sentBack);
  return [
    h(
      "div.stack.tight",
      { key: "so far" },
      exchanges,
      sentBack && said("You asked for changes", sentBack),
      talk?.stage === "written" && talk.note && said(hostTitle(talk.host), talk.note),
    ),
    now && h("section.card.focal.stack", { key: "turn" }, now),
  ];
}

/** @param {string} label @param {string} text */
function said(label, text) {
  return h("p.said", {}, h("small", {}, prose(label)), h("span", {}, prose(text)));
}

/** @param {Journey} journey @param {Conversation | null} talk @param {string | null} sentBack @returns {Child} */
function turn({ id, plan, phase }, talk, sentBack) {
  if (talk?.stage === "working") {
    const elapsed = `${duration(Date.now() - Date.parse(talk.since))} so far. You can leave this page.`;
    return status("live", `${hostTitle(talk.host)} is planning`, elapsed, stopButton(id));
  }
  const isStopped = talk?.stage === "stopped";
  if (!isStopped && !sentBack && plan.problems.length === 0) return null;
  const { picked, picker } = hostPicker("Who goes on?", talk?.host);
  const unfinished = "If an agent is working on it in a chat, it appears here when it is ready.";
  return [
    isStopped
      ? status("warn", "Planning stopped", prose(talk.note))
      : status("plain", "The plan is not finished", unfinished),
    plan.problems.length > 0 &&
      h("details", {}, h("summary.faint", {}, "What it lacks"), h("div.stack.tight", {}, plan.problems.map(problem))),
    phase === "planning" && [
      picker,
      picked &&
        h(
          "div.actions",
          {},
          button(".primary", "Go on planning", () => act("planning/go-on", { id, host: picked })),
        ),
    ],
  ];
}

/** @param {string} id @param {Conversation} talk */
export function asking(id, { questions, answered }) {
  const [{ text, recommendation, why, options }] = questions;
  const [choice, own] = ["choice", "answer"].map((name) => `${name} ${id}`);
  const offered = [...new Set([recommendation, ...options])].filter(Boolean);
  const typed = drafts.get(own).trim();
  const answer = typed || drafts.get(choice) || recommendation;
  const option = (/** @type {string} */ value) =>
    value === recommendation
      ? { value, title: [prose(value), " ", pill("live", "Recommended")], note: prose(why) }
      : { value, title: prose(value) };
  const choose = (/** @type {string} */ value) => {
    drafts.set(own, "");
    drafts.set(choice, value);
  };
  return form(
    ".stack.question",
    () => act("inbox/answer", { id, answer }),
    h(
      "div",
      { "aria-live": "polite" },
      h("small", {}, `Question ${answered.length + 1} of ${answered.length + questions.length}`),
      h("h2.asked", {}, prose(text)),
    ),
    offered.length > 0 && choices("Choose an answer", offered.map(option), typed ? "" : answer, choose),
    field(own, offered.length > 0 ? "Or write your own" : "Your answer", { rows: 2 }),
    h("div.actions", {}, button(".primary", "Answer")),
  );
}

/** @param {Plan["problems"][number]} each */
function problem({ document, line, what, fix }) {
  return notice("warn", prose(`${sentence(document)}, line ${line}: ${what}. ${fix}`));
}
