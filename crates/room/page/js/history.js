// What has happened: the guard's decisions, checkpoints, past Journeys and lasting approvals.

import { act, button, confirm } from "./act.js";
import { h } from "./dom.js";
import { objections } from "./inbox.js";
import { exportJourney, standing } from "./journey/screen.js";
import { code, codes, empty, heading, loaded, pill, prose, tabs, when } from "./parts.js";
import { drafts, load } from "./state.js";
import { count, projectName, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Loaded } from "./state.js" */

const LISTS = { decisions, checkpoints, journeys, approvals };
const NAMES = /** @type {(keyof typeof LISTS)[]} */ (Object.keys(LISTS));
const FILES_NAMED = 6;

/** @type {Record<string, Tone>} */
const OUTCOMES = {
  stopped: "warn",
  asked: "warn",
  denied: "bad",
  refused: "bad",
  approved: "good",
  allowed: "good",
  advised: "plain",
};

/** @param {string[]} place */
export function history([list, page]) {
  const current = NAMES.find((name) => name === list) ?? "decisions";
  return [
    heading("History", "What the guard decided, and what you can bring back."),
    tabs(
      "Lists",
      NAMES.map((name) => [`#/history/${name}`, sentence(name), name === current]),
    ),
    h("div.stack", { key: current }, LISTS[current](Number(page) || 0)),
  ];
}

/**
 * @template Row
 * @param {string} list @param {number} page @param {Loaded<Page<Row>>} source
 * @param {(row: Row) => Child} row @param {Child} none
 */
function paged(list, page, source, row, none) {
  const turn = (/** @type {number} */ to, /** @type {string} */ label) =>
    h("a.button", { key: label, href: `#/history/${list}/${to}` }, label);
  return [
    loaded(source, ({ rows }) => (rows.length > 0 ? h("ul.rows", {}, rows.map(row)) : none)),
    h(
      "nav.actions",
      { "aria-label": "Pages" },
      page > 0 && turn(page - 1, "Newer"),
      source.data?.more && turn(page + 1, "Older"),
    ),
  ];
}

/** A control whose value is the draft `name`. Changing it goes back to the first page. @param {string} name */
function filter(name) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    location.replace("#/history/decisions");
    drafts.set(name, target.value);
  };
  return { value: drafts.get(name), oninput };
}

/** @param {string} value @param {string} text */
function option(value, text) {
  return h("option", { value }, text);
}

/** @param {number} page */
function decisions(page) {
  const [text, outcome, within] = ["search", "outcome", "within"].map(drafts.get);
  const outcomes = [option("", "Any outcome"), Object.keys(OUTCOMES).map((name) => option(name, sentence(name)))];
  const none =
    text || outcome
      ? empty("history", "No decision matches", "Try other words, another outcome, or all projects.")
      : empty(
          "history",
          "No decisions yet",
          "Whatever the guard stops or asks about is listed here. Harmless work is not.",
        );
  const row = (/** @type {Decision} */ entry) =>
    h(
      "li",
      { key: entry.at },
      h(
        "details",
        {},
        h(
          "summary.row",
          {},
          pill(OUTCOMES[entry.outcome], sentence(entry.outcome)),
          h("span.grow.line", {}, entry.action),
          h("small", {}, within && `${projectName(entry.project)} · `, `${entry.host} · `, when(entry.at)),
        ),
        h("div.stack.inset", {}, h("pre.command", {}, entry.action), objections(entry.action, entry.findings)),
      ),
    );
  return [
    h(
      "div.filters",
      { role: "search" },
      h("input", {
        type: "search",
        "aria-label": "Search",
        placeholder: "Search commands, rules, hosts",
        ...filter("search"),
      }),
      h("select", { "aria-label": "Outcome", ...filter("outcome") }, outcomes),
      h(
        "select",
        { "aria-label": "Projects", ...filter("within") },
        option("", "This project"),
        option("all", "All projects"),
      ),
    ),
    paged("decisions", page, load("decisions", { page, text, outcome, within }), row, none),
  ];
}

/** @param {number} page */
function checkpoints(page) {
  const none = "Uncommitted work is saved at each prompt, and before an agent discards any.";
  return paged(
    "checkpoints",
    page,
    load("checkpoints", { page }),
    checkpoint,
    empty("history", "No checkpoints yet", none),
  );
}

/** @param {Checkpoint} saved */
function checkpoint({ id, at, cause, holds, restores, left_out: leftOut }) {
  const before =
    cause.before === "discard" ? code(cause.action) : cause.before === "undo" ? `restoring ${cause.of}` : "a prompt";
  const text = [codes(restores), h("p.faint", {}, "Uncommitted content that this replaces is saved first.")];
  const restore = () =>
    confirm({ title: `Restore checkpoint ${id}?`, text, verb: "Restore" }, () =>
      act("checkpoints/restore", { id }, restored),
    );
  const more = restores.length > FILES_NAMED && ` and ${restores.length - FILES_NAMED} more`;
  const effect =
    restores.length > 0 ? ["Brings back ", codes(restores.slice(0, FILES_NAMED)), more] : "All of it is in place now";
  return h(
    "li.row",
    { key: id },
    h("span.id", {}, id),
    h(
      "div.grow",
      {},
      h("p", {}, "Before ", before, h("small", {}, ` · ${count(holds, "item")} · `, when(at))),
      h("p.faint", {}, effect),
      leftOut.length > 0 && h("p.faint", {}, "Too large or unreadable, so not saved: ", codes(leftOut)),
    ),
    restores.length > 0 && button("", "Restore…", restore, { "aria-label": `Restore checkpoint ${id}` }),
  );
}

/** @param {Checkpoint} done */
function restored({ restores, replaced_saved_as: kept }) {
  return `Restored ${count(restores.length, "item")}.${kept ? ` What it replaced is in checkpoint ${kept}.` : ""}`;
}

/** @param {number} page */
function journeys(page) {
  const none = empty("journey", "No Journeys yet", "Plan one on the Journey screen, for work that is large or risky.");
  return paged("journeys", page, load("journeys", { page }), pastJourney, none);
}

/** @param {Replies["journeys"]["rows"][number]} row */
function pastJourney({ id, summary, error }) {
  const text = "Its folder, with the plan and all its records, is removed. The code that it changed stays.";
  const remove = () =>
    confirm({ title: `Delete ${id}?`, text, verb: "Delete", grave: true }, () =>
      act("journey/delete", { id }, "Deleted."),
    );
  const about = summary
    ? [
        h("a", { href: `#/journey/${encodeURIComponent(id)}` }, summary.title),
        h("p.faint", {}, `${id} · ${count(summary.tasks.length, "task")}`),
      ]
    : [h("strong", {}, id), h("p.faint", {}, prose(error ?? "This folder holds no Journey's record."))];
  return h(
    "li.row",
    { key: id },
    h("div.grow", {}, about),
    summary && pill(...standing(summary)),
    summary && button(".quiet", "Export", () => exportJourney(id), { "aria-label": `Export ${id}` }),
    (summary || error) && button(".quiet", "Delete…", remove, { "aria-label": `Delete ${id}` }),
  );
}

function approvals() {
  const none = empty(
    "good",
    "No lasting approvals",
    "What you allow for a session, or always, is listed here until you end it.",
  );
  return paged("approvals", 0, load("approvals"), approval, none);
}

/** @param {Lasting} lasting */
function approval({ id, what, extent }) {
  return h(
    "li.row",
    { key: id },
    pill("plain", sentence(extent)),
    h("span.grow", {}, what),
    button("", "Revoke", () => act("approvals/revoke", { id }, "Revoked."), { "aria-label": `Revoke ${what}` }),
  );
}
