import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { approved, prove } from "./chat.js";
import { visit } from "./visit.js";

test("a typed request becomes questions, a plan, a run and its evidence", () =>
  visit(async ({ shop, page, see, press }) => {
    await press("Journey");
    await page.getByLabel("What do you want built?").fill("Limit each client to 100 requests a minute");
    await page.reload();
    assert.ok(await page.getByRole("radio", { name: "Claude Code" }).isChecked());
    await press("Start planning");

    await see("What counts as one client?");
    assert.equal(await page.getByText("What does a refused client get?").count(), 0);
    await press("Answer");
    await see("Question 2 of 2");
    await page.goto(await shop.start());
    await see("1 decision for you");
    await page.getByLabel("Or write your own").fill("429, with a short text");
    await page.keyboard.press("Control+Enter");
    await press("Journey");

    await see("A client's 101st request within a minute is refused.");
    await see("429, with a short text");
    await press("Ask for changes…");
    await page.getByLabel("What should change?").fill("Say how to turn it off");
    await press("Send");
    await see("To turn it off, stop calling");
    assert.equal(shop.sh("git status --porcelain -- src tests"), "");
    await page.getByRole("radio", { name: "Expedition" }).check();
    shop.write("../hold", "# Task T2");
    await press("Approve plan");

    await page.getByLabel("Token budget").fill("1000");
    await page.getByLabel("Lanes at once").fill("1");
    await press("Start the run");
    await see("of a budget of 1000, and T2 is next");
    await page.locator(".task", { hasText: "A limiter counts" }).getByText("Evidence ready").waitFor();
    await page.getByLabel("Token budget").fill("");
    await press("Run again");
    await see("T2: Crewmate on claude");
    await press("Stop");
    await see("you stopped it");
    shop.write("../hold", "");
    await press("Run again");

    await see("Done, with evidence");
    assert.equal(await page.getByText("Proved", { exact: true }).count(), 2);
    await see("A fresh process that Bearing started");
    await see("Repaired once.");
    await see("<img src=x onerror=alert(1)> is echoed");
    assert.equal(await page.locator("main img, main script").count(), 0);
    await press("src/limit.js:4");
    await page.locator("dialog .marked", { hasText: "exports.allow" }).waitFor();
    await page.keyboard.press("Escape");
    await press("Changes");
    await page.locator(".diff .added", { hasText: "counts.clear()" }).waitFor();
    await page.locator(".diff .removed", { hasText: "exports.handle" }).waitFor();

    const [{ id, ending, plan_file: plan }] = JSON.parse(shop.sh("bearing journey list --json"));
    assert.equal(ending, "complete");
    assert.match(shop.read(plan), /journey: Expedition/);
    await press("History");
    await press("Journeys");
    const [download] = await Promise.all([page.waitForEvent("download"), press(`Export ${id}`)]);
    assert.equal(JSON.parse(fs.readFileSync(await download.path(), "utf8")).journey.id, id);
    await press(`Delete ${id}`);
    await press("Delete");
    await see("No Journeys yet");
  }));

test("a run goes on from a review that was made at the terminal", () =>
  visit(async (room) => {
    const { shop, see, press } = room;
    await approved(room);
    prove(shop);
    shop.sh("! bearing review run --host claude");
    await press("Journey");
    await see("Ready to run");
    await press("Start the run");
    await see("Repaired once.");
  }));
