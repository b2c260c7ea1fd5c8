// What Bearing saw when it ran the proofs, and what the reviewers found.

import { h } from "../dom.js";
import { code, icon, notice, pill, prose, section } from "../parts.js";
import { roleName, sentence } from "../words.js";
import { openFile } from "./diff.js";

const PASSING = new Set(["pass", "accept", "accept-with-findings", "acceptable", "strong"]);
const BLOCKING = new Set(["fail", "block"]);
const INDEPENDENCE = {
  dispatched: "A fresh process that Bearing started",
  host: "Not an author, by the host's own ids",
  declared: "Independence declared, not observed",
};

/** @param {Journey} journey @param {Run[]} runs */
export function evidence({ plan, state }, runs) {
  const requirement = (/** @type {Statement} */ { id, text }) => {
    const proofs = plan.proofs.filter((proof) => proof.requirement === id);
    const latest = proofs.map((proof) => runs.find(({ name }) => name === proof.id));
    const isFailing = latest.some((each) => each && each.exit !== 0);
    const verdict = isFailing
      ? pill("bad", "Failing")
      : latest.every(Boolean)
        ? pill("good", "Proved")
        : pill("plain", "Not yet");
    const shown = latest.map((each, index) =>
      each ? run(each) : h("p.run.plain", {}, icon("plain"), code(proofs[index].command)),
    );
    return h(
      "li.row.top",
      { key: id },
      h("span.id", {}, id),
      h("div.grow", {}, h("p", {}, prose(text)), shown),
      verdict,
    );
  };
  const checks = state.closing.filter(({ name }) => name.startsWith("check "));
  return [
    h("ul.rows", {}, plan.requirements.map(requirement)),
    checks.length > 0 && section("The project's checks", h("div.card", {}, checks.map(run))),
    state.rounds.length > 0 && section("Review", state.rounds.map(round)),
  ];
}

/** @param {Journey["state"]["rounds"][number]} judged */
function round({ reviews, repaired, passed }) {
  const isOverruled = passed && !repaired && reviews.some(({ verdict }) => !PASSING.has(verdict));
  return [
    reviews.map(review),
    repaired && notice("good", "Repaired once. Proofs and checks then passed; the repair had no second review."),
    repaired === false && notice("bad", "The one repair failed its proofs or checks."),
    isOverruled && notice("warn", "You accepted the work as it was."),
  ];
}

/** @param {Run} ran */
export function run({ command, exit, millis, output }) {
  const tone = exit === 0 ? "good" : "bad";
  const result = exit === 0 ? "passed" : exit === null ? "was stopped" : `failed with status ${exit}`;
  return h(
    "div",
    {},
    h(`p.run.${tone}`, {}, icon(tone), code(command), h("small", {}, `${result} in ${(millis / 1000).toFixed(1)} s`)),
    output && h("details", {}, h("summary", {}, "Output"), h("pre.command", {}, output)),
  );
}

/** @param {Review} given */
export function review({ role, verdict, independence, confirmed, findings, scores = {} }) {
  const tone = PASSING.has(verdict) ? "good" : BLOCKING.has(verdict) ? "bad" : "warn";
  return h(
    "div.card.stack.tight",
    {},
    h(
      "div.meta",
      {},
      h("h3", {}, roleName(role)),
      pill(tone, sentence(verdict)),
      h("small.aside", {}, INDEPENDENCE[independence], confirmed && "; you confirmed it"),
    ),
    Object.keys(scores).length > 0 &&
      h(
        "p.meta",
        {},
        Object.entries(scores).map(([name, score]) => h("span", {}, `${sentence(name)} ${score}/4`)),
      ),
    findings.length > 0 ? h("ul.stack.tight", {}, findings.map(finding)) : h("p.faint", {}, "No findings."),
  );
}

/** @param {Review["findings"][number]} found */
function finding({ priority, location, text, reproduction }) {
  // In the Inbox a finding may be about another project's file.
  const isHere = window.location.hash.startsWith("#/journey");
  const place =
    location && (isHere ? h("button.link", { onclick: () => openFile(location) }, location) : code(location));
  return h(
    "li.finding",
    {},
    priority && pill(priority < "P2" ? "bad" : "plain", priority),
    h(
      "div",
      {},
      h("p", {}, place, " ", prose(text)),
      reproduction && h("p.faint", {}, "To reproduce: ", prose(reproduction)),
    ),
  );
}
