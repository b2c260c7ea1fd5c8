// What `bearing doctor` knows.

import { act, button } from "./act.js";
import { h } from "./dom.js";
import { code, empty, heading, icon, loaded, notice, pill, prose, when } from "./parts.js";
import { load } from "./state.js";

/** @type {Record<string, Tone>} */
const TONES = { good: "good", warning: "warn", fault: "bad" };

export function hosts() {
  const source = load("hosts");
  const again = button("", source.data?.checking ? "Checking…" : "Check again", () => act("hosts/check", {}));
  const waiting = empty("live", "Checking your hosts", "Each hook is run for real, which can take a few seconds.");
  return [
    heading("Hosts", "Whether the guard is really on in each coding agent.", again),
    loaded(source, ({ answer, error }) => (error ? notice("bad", prose(error)) : answer ? diagnosis(answer) : waiting)),
  ];
}

/** @param {Diagnosis} found */
function diagnosis({ effective, hosts: installed, checks, without }) {
  const install = code(["bearing install", ...without].join(" "));
  const verdict = effective
    ? notice("good", h("strong", {}, "The guard is on."))
    : notice(
        "bad",
        h("strong", {}, "The guard is not effective. "),
        installed.length > 0 ? "See below." : ["Run ", install],
      );
  const others =
    without.length > 0 && notice("warn", `Bearing is not installed in ${without.join(", ")}. Run `, install);
  const shared = checks.length > 0 && h("article.card", {}, h("ul.stack.tight", {}, checks.map(check)));
  return [verdict, shared, installed.map(host), installed.length > 0 && others];
}

/** @param {Health} health */
function host({ name, title, in_project: inProject, has_hooks: hasHooks, last_fired: fired, checks }) {
  const isSound = checks.every(({ state }) => state !== "fault");
  const standing = hasHooks
    ? pill(isSound ? "good" : "bad", isSound ? "Guarded" : "Not guarded")
    : pill("plain", "Skills only");
  return h(
    "article.card.stack",
    { key: `${name} ${inProject}` },
    h(
      "div.meta",
      {},
      h("h2", {}, title, inProject && " in this project"),
      standing,
      fired && h("small.aside", {}, "Last call judged ", when(fired)),
    ),
    h("ul.stack.tight", {}, checks.map(check)),
  );
}

/** @param {Health["checks"][number]} each */
function check({ state, finding, fix }) {
  return h(
    `li.check.${TONES[state]}`,
    {},
    icon(TONES[state]),
    h("div", {}, h("p", {}, h("span.unseen", {}, `${state}: `), prose(finding)), fix && h("p.faint", {}, prose(fix))),
  );
}
