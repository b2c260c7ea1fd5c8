// The changed files, each with its diff, and a file as it is now.

import { button, close, show } from "../act.js";
import { h } from "../dom.js";
import { empty, loaded, pill } from "../parts.js";
import { drafts, load } from "../state.js";
import { count } from "../words.js";

const OPEN_AT_FIRST = 6;
const LINES_AROUND = 12;
const LINES_SHOWN = 3000;

/** @typedef {"added" | "removed" | "same" | "gap" | "marked"} Kind */
/** @typedef {{ kind: Kind, old?: number, now?: number, text: string }} Line */

/** A long diff is laid out once, and not at every update. @type {WeakMap<object, import("../dom.js").Shape>} */
const tables = new WeakMap();

/** @param {string} id */
export function changes(id) {
  return loaded(load("journey/changes", { id }), ({ files }) => {
    if (files.length === 0)
      return empty("journey", "No changes to show", "Files appear here as the tasks change them.");
    const total = (/** @type {0 | 1} */ side) => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
    return [
      h("p.meta", {}, count(files.length, "file"), tally([total(0), total(1)])),
      files.map((each, index) => file(id, each, index)),
    ];
  });
}

/** @param {[number, number]} lines */
function tally([added, removed]) {
  return h("span.tally", {}, h("span.good", {}, `+${added}`), " ", h("span.bad", {}, `−${removed}`));
}

/** A diff is fetched only while it is open. @param {string} id @param {Changed} changed @param {number} index */
function file(id, { path, removed, lines, content, changed_since: isStale }, index) {
  const name = `open ${id} ${path}`;
  const open = (drafts.get(name) || String(index < OPEN_AT_FIRST)) === "true";
  const ontoggle = (/** @type {{ target: HTMLDetailsElement }} */ { target }) => drafts.set(name, String(target.open));
  return h(
    "details.file",
    { key: path, open, ontoggle },
    h(
      "summary",
      {},
      h("span.grow.line", {}, path),
      removed && pill("bad", "Removed"),
      isStale && pill("warn", "Edited since the Journey"),
      lines ? tally(lines) : h("small", {}, "binary or large"),
    ),
    open && loaded(load("journey/diff", { id, path }, content), fileDiff),
  );
}

/** @param {{ text: string }} reply */
function fileDiff(reply) {
  const table = tables.get(reply) ?? patchView(reply.text);
  tables.set(reply, table);
  return table;
}

/** One file's unified diff. @param {string} text */
export function patchView(text) {
  const all = text.replace(/\n$/, "").split(/\r?\n/);
  const start = all.findIndex((line) => line.startsWith("@@"));
  let [old, now] = [0, 0];
  /** @returns {Line} */
  const read = (/** @type {string} */ line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [old, now] = [Number(hunk[1]), Number(hunk[2])];
    const sign = start < 0 ? "" : line[0];
    if (sign === "+") return { kind: "added", now: now++, text: line.slice(1) };
    if (sign === "-") return { kind: "removed", old: old++, text: line.slice(1) };
    return sign === " " ? { kind: "same", old: old++, now: now++, text: line.slice(1) } : { kind: "gap", text: line };
  };
  return listing(all.slice(Math.max(start, 0)).map(read));
}

/** @param {Line[]} lines */
function listing(lines) {
  const signs = { added: "+", removed: "−", same: "", gap: "", marked: "›" };
  const row = (/** @type {Line} */ { kind, old, now, text }) =>
    h(
      `tr.${kind}`,
      {},
      h("td.number", {}, old),
      h("td.number", {}, now),
      h("td.sign", {}, signs[kind]),
      h("td", {}, text),
    );
  const rest = lines.length - LINES_SHOWN;
  const cut = rest > 0 && row({ kind: "gap", text: `${count(rest, "more line")}; read them in your editor` });
  return h("table.diff", {}, h("tbody", {}, lines.slice(0, LINES_SHOWN).map(row), cut));
}

/** Shows a file; with `path:line`, the lines around that one. @param {string} location */
export function openFile(location) {
  const [, path, number] = /^(.*?)(?::(\d+)[\d:-]*)?$/s.exec(location) ?? [];
  const [wanted, opened] = [Number(number), String(Date.now())];
  /** @returns {Line} */
  const line = (/** @type {string} */ text, /** @type {number} */ index) => ({
    kind: index + 1 === wanted ? "marked" : "same",
    now: index + 1,
    text,
  });
  const around = (/** @type {Line[]} */ all) =>
    wanted <= all.length ? all.slice(Math.max(0, wanted - 1 - LINES_AROUND), wanted + LINES_AROUND) : all;
  show(() =>
    h(
      "div.stack.wide",
      {},
      h("div.meta", {}, h("h2.grow", { id: "dialog-title" }, location), button("", "Close", close)),
      loaded(load("file", { path }, opened), ({ text }) => listing(around(text.trimEnd().split(/\r?\n/).map(line)))),
    ),
  );
}
