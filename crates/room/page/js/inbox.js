// What waits for the owner, in every project.

import { act, button, confirm, offer } from "./act.js";
import { h } from "./dom.js";
import { asking } from "./journey/planning.js";
import { question } from "./journey/questions.js";
import { code, codes, empty, heading, loaded, notice, pill, prose, when } from "./parts.js";
import { load } from "./state.js";
import { count, fromHome, projectName } from "./words.js";

/** @import { Child } from "./dom.js" */

export function inbox() {
  const source = load("inbox");
  offer(source.data?.items ?? []);
  const waiting = source.data?.items.length;
  const below = waiting ? `${count(waiting, "decision")} for you, across your projects.` : "Across all your projects.";
  const calm = "When the guard stops an agent, or a plan needs your answer, it appears here.";
  return [
    heading("Inbox", below),
    loaded(source, (data) => [
      data.problems.map((problem) => h("div", { key: problem }, notice("bad", prose(problem)))),
      data.items.length > 0 ? data.items.map((item) => card(item, data)) : empty("good", "Nothing waits for you", calm),
    ]),
  ];
}

/** @param {Item} item @param {Inbox} data */
function card(item, data) {
  const project = h("strong", { title: fromHome(item.project, data.home) }, projectName(item.project));
  const framed = (/** @type {string} */ kind, /** @type {Child} */ about, /** @type {Child} */ body) =>
    h("article.card.stack", { key: item.id }, h("p.meta", {}, pill("warn", kind), project, about), body);
  if (item.kind === "journey") return framed("Journey", null, question(item.id, item.question));
  if (item.kind === "planning") {
    const about = h("span", {}, item.conversation.request.split("\n")[0].slice(0, 80));
    return framed("Planning", about, asking(item.id, item.conversation));
  }
  if (item.kind === "config") return framed("Settings", null, loosening(item.id, item.entries));
  const { host, cwd, at } = item.request;
  const about = [h("span", {}, host), h("span", {}, fromHome(cwd, data.home)), when(at)];
  return framed("Stopped", about, stopped(item.id, item.request, data.once_minutes));
}

/** @param {string} id @param {Stopped} request @param {number} minutes */
function stopped(id, { action, findings }, minutes) {
  const approve = (/** @type {string} */ extent) =>
    act("inbox/approve", { id, extent }, "Approved. The agent can try it again now.");
  const covered = findings.map(({ rule, target }) => h("p", {}, code(rule), " on ", code(target)));
  const lasting = (/** @type {string} */ extent, /** @type {string} */ title) => () => {
    const text = [covered, h("p.faint", {}, "You can end this under History, Approvals.")];
    confirm({ title, text, verb: "Allow" }, () => approve(extent));
  };
  const isArea = findings.some(({ rule }) => rule.startsWith("area."));
  const once = isArea ? "One yes covers this area for the agent's session." : `Once means within ${minutes} minutes.`;
  return [
    h("pre.command", {}, action),
    objections(action, findings),
    h(
      "div.actions",
      {},
      button(".primary", isArea ? "Approve" : "Approve once", () => approve("once")),
      button("", "Refuse", () => act("inbox/refuse", { id }, "Refused.")),
      button(".quiet", "For this session…", lasting("session", "Allow this for the rest of that session?")),
      button(".quiet", "Always…", lasting("always", "Always allow this in that project?")),
      h("small.aside", {}, once),
    ),
  ];
}

/** @param {string} action @param {Objection[]} findings */
export function objections(action, findings) {
  return findings.map(({ rule, fragment, harm, safer }) =>
    h(
      "div.objection",
      {},
      h("p", {}, fragment === action ? "It" : code(fragment), " would ", h("strong", {}, prose(harm)), "."),
      h("p.faint", {}, "Safer: ", prose(safer), ". ", h("small", {}, `Rule ${rule}`)),
    ),
  );
}

/** @param {string} id @param {Record<string, string>[]} entries */
function loosening(id, entries) {
  const lines = entries.flatMap(Object.entries).map(([kind, value]) => `${kind} ${value}`);
  return [
    h("h2", {}, "bearing.toml would loosen the guard"),
    codes(lines),
    h("p.faint", {}, "These entries have no effect until you approve them. To refuse, take them out of the file."),
    h(
      "div.actions",
      {},
      button(".primary", "Approve", () => act("inbox/approve", { id }, "Approved.")),
    ),
  ];
}
