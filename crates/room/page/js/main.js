// The frame: which screen is shown, the way between screens, and what to say when the server is out of reach.

import { act, button, confirm, overlays } from "./act.js";
import { enter, link } from "./api.js";
import { h, patch } from "./dom.js";
import { history } from "./history.js";
import { hosts } from "./hosts.js";
import { inbox } from "./inbox.js";
import { journey } from "./journey/screen.js";
import { empty, icon, notice, prose } from "./parts.js";
import { load, redraw, refresh, start } from "./state.js";
import { fromHome, lastName, sentence } from "./words.js";

const SCREENS = { inbox, journey, history, hosts };
const NAMES = /** @type {(keyof typeof SCREENS)[]} */ (Object.keys(SCREENS));

function place() {
  // Unlike `decodeURIComponent`, this cannot throw on a mistyped address.
  const [screen, ...rest] = new URLSearchParams(`at=${location.hash.slice(2)}`).get("at")?.split("/") ?? [];
  return { name: NAMES.find((name) => name === screen) ?? "inbox", rest };
}

/** @param {string} current @param {Inbox | undefined} data */
function sidebar(current, data) {
  const waiting = data?.items.length ?? 0;
  const entry = (/** @type {(typeof NAMES)[number]} */ name, /** @type {number} */ index) =>
    h(
      "a",
      { href: `#/${name}`, "aria-current": name === current && "page", "aria-keyshortcuts": index + 1 },
      icon(name),
      h("span", {}, sentence(name)),
      name === "inbox" && waiting > 0 ? h("b.badge", {}, waiting) : h("kbd", { "aria-hidden": true }, index + 1),
    );
  return h(
    "aside.sidebar",
    {},
    h("div.brand", {}, h("img", { src: "/mark.svg", alt: "" }), "Bearing"),
    h("nav", { "aria-label": "Screens" }, NAMES.map(entry)),
    h(
      "div.project",
      {},
      data && h("div", {}, h("strong", {}, lastName(data.project)), h("small", {}, fromHome(data.project, data.home))),
      button(".quiet", "Quit", quit),
    ),
  );
}

function quit() {
  const text = "Planning or a run that it started will stop. Nothing is lost, and the guard stays on.";
  confirm({ title: "Quit the control room?", text, verb: "Quit" }, () => act("quit", {}));
}

function frame() {
  const { data } = load("inbox");
  if (link.line === "locked") return h("main.alone", { key: "locked" }, empty("warn", "This page is locked", link.why));
  const { name, rest } = place();
  const waiting = data?.items.length ? `(${data.items.length}) ` : "";
  document.title = `${waiting}${sentence(name)} · Bearing`;
  const closed = "The control room has closed, so this page is out of date. Run `bearing start` to open it again.";
  return h(
    "div.frame",
    { key: "frame" },
    sidebar(name, data),
    h(
      "main",
      {},
      h("div", { role: "alert" }, link.line === "gone" && notice("warn", prose(closed))),
      h("div.screen", { key: name }, SCREENS[name](rest)),
    ),
  );
}

function focusHeading() {
  document.querySelector("h1")?.focus({ preventScroll: true });
}

function draw() {
  const focused = document.activeElement;
  patch(/** @type {Element} */ (document.querySelector("#room")), [frame(), overlays()]);
  // What had the focus is gone, and the keyboard would have to start again from the top of the page.
  if (focused && !focused.isConnected) focusHeading();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const isTyping = event.target instanceof Element && event.target.closest("textarea, input, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = NAMES[Number(event.key) - 1];
  const search = /** @type {HTMLElement | null} */ (document.querySelector("[type=search]"));
  if (name) location.hash = `/${name}`;
  if (event.key === "/" && search) {
    event.preventDefault();
    search.focus();
  }
}

await enter();
start(draw);
let shown = place().name;
addEventListener("keydown", shortcut);
document.addEventListener("visibilitychange", refresh);
addEventListener("hashchange", async () => {
  await enter();
  redraw();
  if (link.line === "locked") await refresh();
  if (shown === place().name) return;
  shown = place().name;
  scrollTo(0, 0);
  focusHeading();
});
