// Picking a host, and showing one at work.

import { act, button } from "../act.js";
import { h } from "../dom.js";
import { choices, code, icon, loaded, notice } from "../parts.js";
import { drafts, load } from "../state.js";

/** @import { Child } from "../dom.js" */

/** The hosts that can be started here, and the one that is picked. @param {string} legend @param {string} [usual] */
export function hostPicker(legend, usual) {
  const source = load("hosts/ready");
  const ready = source.data?.filter((host) => host.ready) ?? [];
  const picked = (ready.find(({ name }) => name === (drafts.get("host") || usual)) ?? ready.at(0))?.name;
  const picker = loaded(source, (all) => [
    picked
      ? choices(
          legend,
          ready.map(({ name, title }) => ({ value: name, title })),
          picked,
          (name) => drafts.set("host", name),
        )
      : notice("warn", "No host is ready. Install a coding agent, and run ", code("bearing install"), "."),
    ready.length < all.length &&
      h(
        "details",
        {},
        h("summary.faint", {}, "Hosts that are not ready"),
        h("ul.inset", {}, all.filter((host) => !host.ready).map(fix)),
      ),
  ]);
  return { picked, picker: h("div.stack.tight", { key: "hosts" }, picker) };
}

/** @param {string} name */
export function hostTitle(name) {
  return load("hosts/ready").data?.find((host) => host.name === name)?.title ?? name;
}

/** @param {Tone} tone @param {string} title @param {Child} text @param {Child} [control] */
export function status(tone, title, text, control) {
  return h(
    `div.status.${tone}`,
    {},
    icon(tone),
    h("div.grow", {}, h("h2", { "aria-live": "polite" }, title), h("p.faint.written", {}, text)),
    control,
  );
}

/** @param {string} id */
export function stopButton(id) {
  return button("", "Stop", () => act("journey/stop", { id }), { key: "stop" });
}

/** @param {Readiness} host */
function fix(host) {
  return h("li.faint", {}, h("strong", {}, host.title), `: ${host.fix}`);
}
