import assert from "node:assert/strict";
import test from "node:test";
import { approved, prove } from "./chat.js";
import { visit } from "./visit.js";

test("stray files, an escalated task and a lost lease are each answered in the Inbox", () =>
  visit(async (room) => {
    const { shop, see, press } = room;
    const answer = async (words, yes) => {
      await Promise.all(words.map(see));
      await press(yes);
      await see("Nothing waits for you");
    };
    await approved(room);

    shop.write("<b>notes.md", "Mine.\n");
    await answer(["Files changed outside the Journey's tasks", "<b>notes.md"], "Let them stay");

    for (const idea of ["one", "two", "three"]) shop.sh(`bearing task start T1 --why ${idea}; ! bearing task done T1`);
    await answer(["T1 needs your decision", "three more attempts", "node --test tests/limit.test.js"], "Let it go on");
    shop.sh("bearing task start T1 --why four");

    shop.sh("git checkout -q --orphan other; git commit -qm unrelated");
    await answer(["HEAD does not descend", "src/limit.js"], "Take it over");
    assert.equal(JSON.parse(shop.sh("bearing journey list --json"))[0].tasks[0].state, "IN_PROGRESS");
  }));

test("a declared verdict is confirmed, and the work that it blocks is accepted", () =>
  visit(async (room) => {
    const { shop, see, press } = room;
    await approved(room);
    prove(shop);
    shop.sh("bearing review packet");
    shop.write("../findings.md", "- P0 src/limit.js:4: The count never resets. Reproduce: wait a minute\n");
    shop.sh("bearing review submit --role park-ranger --verdict block --findings ../findings.md");
    await Promise.all(["Was this review independent?", "The count never resets"].map(see));
    await press("Confirm");
    await Promise.all(["No review passes this work", "The count never resets"].map(see));
    await press("Accept it as it is");
    await see("Nothing waits for you");
    shop.sh("bearing journey close");
  }));
