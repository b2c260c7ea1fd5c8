// The data that is on screen, kept fresh. A screen asks for what it needs while it is drawn, and is drawn again when
// an answer differs.

import { call, link, messageOf } from "./api.js";

const PAUSE = 1000;
/** A slow project is asked less often, so that the page never keeps the machine busy. */
const PAUSES_PER_ANSWER = 5;

/** @template T @typedef {{ data?: T, error?: string }} Loaded */
/** @typedef {Loaded<any> & { path: string, version?: string, asked: number, answered: number, text?: string }} Source */

/** @type {Map<string, Source>} */
let sources = new Map();
/** @type {Map<string, Source>} */
let earlier = new Map();
/** @type {() => void} */
let draw;

export function redraw() {
  [earlier, sources] = [sources, new Map()];
  draw();
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Record<string, string | number | undefined>} query
 * @param {string} [version] With one, it is loaded again only when that changes.
 * @returns {Loaded<Replies[Route]>}
 */
export function load(route, query = {}, version) {
  const given = Object.entries(query).filter(([, value]) => value);
  const path = `${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
  const source = sources.get(path) ?? earlier.get(path) ?? { path, asked: 0, answered: 0 };
  sources.set(path, source);
  if (source.asked === 0 || source.version !== version) void ask(Object.assign(source, { version }));
  return source;
}

/** @param {Source} source */
async function ask(source) {
  const [turn, line] = [++source.asked, link.line];
  const answer = await call(source.path).then(
    (data) => ({ data, error: undefined }),
    (error) => ({ data: link.line === "gone" ? source.data : undefined, error: messageOf(error) }),
  );
  const text = JSON.stringify(answer);
  if (turn < source.answered) return;
  source.answered = turn;
  if (text === source.text && line === link.line) return;
  Object.assign(source, answer, { text });
  redraw();
}

export async function refresh() {
  await Promise.all([...sources.values()].filter((source) => source.version === undefined || source.error).map(ask));
}

/** @param {() => void} screen */
export function start(screen) {
  draw = screen;
  redraw();
  setTimeout(poll, PAUSE);
  // Ages and elapsed times move on by themselves.
  setInterval(() => document.hidden || redraw(), PAUSE);
}

async function poll() {
  const began = performance.now();
  if (link.line !== "locked") await refresh();
  const pause = Math.max(PAUSE, (performance.now() - began) * PAUSES_PER_ANSWER);
  setTimeout(poll, document.hidden ? pause * PAUSES_PER_ANSWER : pause);
}

/** What is being typed, which outlives a reload. */
export const drafts = {
  /** @param {string} name */
  get: (name) => sessionStorage.getItem(name) ?? "",
  /** @param {string} name @param {string} text */
  set(name, text) {
    sessionStorage.setItem(name, text);
    redraw();
  },
};
