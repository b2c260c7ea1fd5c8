// Doing things: buttons that cannot be pressed twice, questions before what cannot be taken back, and what came of it.

import { call, messageOf } from "./api.js";
import { h } from "./dom.js";
import { field, form, icon, prose } from "./parts.js";
import { drafts, redraw, refresh } from "./state.js";

/** @import { Child } from "./dom.js" */

const NEWS_LASTS = 6000;
const SETTLES_IN = 1500;

/** @type {{ tone: Tone, text: string } | undefined} */
let news;
/** @type {(() => Child) | undefined} */
let dialog;
let isBusy = false;
/** @type {{ address: string, ids: string[], until: number }} */
let offered = { address: "", ids: [], until: 0 };

/**
 * Notes the questions on screen. When one changes or moves by itself, a press that is already on its way was meant
 * for something else, so the buttons rest for a moment.
 * @param {Item[]} items
 */
export function offer(items) {
  const [address, ids] = [location.hash, items.map(({ id }) => id)];
  const hasMoved = !isBusy && address === offered.address && ids.some((id, at) => id !== (offered.ids[at] ?? id));
  offered = { address, ids, until: hasMoved ? Date.now() + SETTLES_IN : offered.until };
  if (hasMoved)
    queueMicrotask(() => tell("warn", "What waits for you has just changed. Look again before you answer."));
}

/** Bad news stays until it is dismissed. @param {Tone} tone @param {string} text */
export function tell(tone, text) {
  const told = (news = { tone, text });
  if (tone !== "bad") setTimeout(() => news === told && dismiss(), NEWS_LASTS);
  redraw();
}

function dismiss() {
  news = undefined;
  redraw();
}

/**
 * Sends the owner's word, one at a time, and says whether it was taken.
 * @param {string} route @param {object} body @param {string | ((reply: any) => string)} [done]
 */
export async function act(route, body, done) {
  if (isBusy) return false;
  isBusy = true;
  dismiss();
  try {
    const reply = await call(route, body);
    if (done) tell("good", typeof done === "string" ? done : done(reply));
    return true;
  } catch (error) {
    tell("bad", messageOf(error));
    return false;
  } finally {
    await refresh();
    isBusy = false;
    redraw();
  }
}

/**
 * Without `press`, it sends its form. It is never `disabled`, which would drop the focus.
 * @param {"" | ".primary" | ".danger" | ".quiet"} look @param {Child} label @param {() => unknown} [press]
 */
export function button(look, label, press, props = {}) {
  const isResting = isBusy || Date.now() < offered.until;
  const onclick = (/** @type {MouseEvent} */ event) => {
    // The second half of a double click would land on whatever has moved into this place.
    if (isResting || event.detail > 1) event.preventDefault();
    else press?.();
  };
  return h(
    `button${look}`,
    { type: press ? "button" : "submit", "aria-disabled": isResting, onclick, ...props },
    label,
  );
}

/** @param {() => Child} content */
export function show(content) {
  dialog = content;
  redraw();
  document.querySelector("dialog")?.showModal();
}

export function close() {
  document.querySelector("dialog")?.close();
}

/**
 * Asks first. With `asks`, `go` gets the text typed, which is kept until it has been taken.
 * @param {{ title: string, text: Child, verb: string, grave?: boolean, asks?: string }} question
 * @param {(typed: string) => Promise<boolean>} go
 */
export function confirm({ title, text, verb, grave, asks }, go) {
  const send = async () => {
    close();
    if (await go(drafts.get(title))) drafts.set(title, "");
  };
  show(() =>
    form(
      ".stack",
      send,
      h("h2", { id: "dialog-title" }, title),
      h("div.stack", {}, text),
      asks && field(title, asks, { required: true }),
      h("div.actions.end", {}, button("", "Back", close), button(grave ? ".danger" : ".primary", verb)),
    ),
  );
}

export function overlays() {
  const onclose = (/** @type {{ target: HTMLDialogElement }} */ { target }) => {
    if (!target.open) dialog = undefined;
    redraw();
  };
  const toast =
    news &&
    h(
      `div.toast.${news.tone}`,
      {},
      icon(news.tone),
      h("p", {}, prose(news.text)),
      h("button.quiet", { onclick: dismiss }, "Dismiss"),
    );
  return [
    h("dialog", { key: "dialog", onclose, "aria-labelledby": "dialog-title" }, dialog?.()),
    h("div.toasts", { key: "toasts", role: "status" }, toast),
  ];
}
