// The pieces that every screen is made of.

import { h } from "./dom.js";
import { drafts } from "./state.js";
import { age } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Loaded } from "./state.js" */

const ICONS = {
  inbox: "M3 13h5l1.5 3h5l1.5-3h5M3 13l3-8h12l3 8v6H3z",
  journey: "M6 21V4m0 0h12l-3 4 3 4H6",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  hosts: "M4 5h16v14H4zM8 10l2.5 2L8 14m5 0h3",
  good: "M5 12.5l4.5 4.5L19 7.5",
  warn: "M12 4l9 16H3zM12 10v4m0 3v.01",
  bad: "M6 6l12 12M18 6L6 18",
  live: "M12 4a8 8 0 1 1-8 8",
  plain: "M12 5a7 7 0 1 0 .01 0",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return h(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
}

/** @param {Tone} tone @param {string} text */
export function pill(tone, text) {
  return h(`span.pill.${tone}`, {}, text);
}

/** Prose in which backticks mark code. @param {string} text */
export function prose(text) {
  const parts = text.split("`");
  return parts.length % 2 ? parts.map((part, index) => (index % 2 ? code(part) : part)) : text;
}

/** @param {string} text */
export function code(text) {
  return h("code", {}, text);
}

/** @param {string[]} paths */
export function codes(paths) {
  return h("span.codes", {}, paths.map(code));
}

/** @param {string} at */
export function when(at) {
  return h("time", { datetime: at, title: new Date(at).toLocaleString() }, age(at));
}

/** @param {Child} title @param {Child} below @param {Child} [beside] */
export function heading(title, below, beside) {
  return h("header.heading", {}, h("div", {}, h("h1", { tabindex: -1 }, title), h("p.faint", {}, below)), beside);
}

/** @param {string} title @param {Child[]} content */
export function section(title, ...content) {
  return h("section.section", { key: title }, h("h2", {}, title), content);
}

/** @param {Tone} tone @param {Child[]} content */
export function notice(tone, ...content) {
  return h(`div.notice.${tone}`, {}, icon(tone), h("div", {}, content));
}

/** @param {keyof typeof ICONS} picture @param {string} title @param {string} text */
export function empty(picture, title, text) {
  return h("div.empty", { key: "empty" }, icon(picture), h("h2", {}, title), h("p.faint", {}, prose(text)));
}

/** @template T @param {Loaded<T>} source @param {(data: T) => Child} show @returns {Child} */
export function loaded({ data, error }, show) {
  if (data) return show(data);
  if (error) return h("div", { key: "error", role: "alert" }, notice("bad", prose(error)));
  return h("p.loading", { key: "loading" }, "Loading…");
}

/** @param {string} label @param {[href: string, text: Child, isCurrent: boolean][]} links */
export function tabs(label, links) {
  const anchors = links.map(([href, text, isCurrent]) => h("a", { href, "aria-current": isCurrent && "page" }, text));
  return h("nav.tabs", { key: "tabs", "aria-label": label }, anchors);
}

/** A text box whose content is the draft `name`. Ctrl+Enter sends its form. */
export function field(/** @type {string} */ name, /** @type {string} */ label, props = {}) {
  const box = h("textarea", {
    rows: 3,
    value: drafts.get(name),
    oninput: (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => drafts.set(name, target.value),
    onkeydown: (/** @type {KeyboardEvent & { target: HTMLTextAreaElement }} */ event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
    },
    ...props,
  });
  return h("label.field", { key: name }, h("span", {}, label), box);
}

/** @param {string} selector @param {() => unknown} send @param {Child[]} content */
export function form(selector, send, ...content) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    send();
  };
  return h(`form${selector}`, { onsubmit }, content);
}

/**
 * Radio buttons as cards.
 * @param {string} legend
 * @param {{ value: string, title: Child, note?: Child, disabled?: boolean }[]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function choices(legend, options, chosen, choose) {
  const option = (/** @type {(typeof options)[number]} */ { value, title, note, disabled }) =>
    h(
      "label.choice",
      { key: value },
      h("input", { type: "radio", name: legend, checked: value === chosen, disabled, onchange: () => choose(value) }),
      h("span", {}, h("strong", {}, title), h("small", {}, note)),
    );
  return h("fieldset", {}, h("legend", {}, legend), h("div.choices", {}, options.map(option)));
}
