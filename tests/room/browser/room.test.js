import assert from "node:assert/strict";
import test from "node:test";
import { visit } from "./visit.js";

test("a stopped command appears by itself, stays text, and is approved from the keyboard", () =>
  visit(async ({ shop, page, see }) => {
    const command = "npm publish --tag '<img src=x onerror=alert(1)>\u202e'";
    assert.ok(shop.stops(command));
    await see("npm publish --tag '<img src=x onerror=alert(1)>\\u{202e}'");
    assert.equal(await page.locator("main img").count(), 0);
    assert.match(await page.title(), /^\(1\) Inbox/);
    await page.locator("h1").focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await see("Nothing waits for you");
    assert.equal(await page.locator(":focus").innerText(), "Inbox");
    assert.deepEqual([shop.stops(command), shop.stops(command)], [false, true]);
    await page.keyboard.press("3");
    await page.locator("summary", { hasText: "Approved" }).waitFor();
  }));

test("a question that changes under the owner's hand is not answered by a press on its way", () =>
  visit(async ({ shop, page, see }) => {
    assert.ok(shop.stops("npm publish"));
    await see("npm publish");
    await page.clock.setFixedTime(Date.now());
    shop.write("bearing.toml", "[guard]\nallow = ['data']\n");
    await see("has just changed");
    const approve = page.getByRole("button", { name: "Approve", exact: true });
    await approve.click({ force: true });
    await page.clock.setFixedTime(Date.now() + 5000);
    await approve.click({ trial: true });
    assert.ok(shop.stops("npx prisma migrate reset --force"));
    await approve.click();
    await see("Approved.");
    assert.ok(!shop.stops("npx prisma migrate reset --force"));
  }));

test("a checkpoint is restored", () =>
  visit(async ({ shop, see, press }) => {
    shop.write("notes.md", "The only copy.\n");
    shop.hook("prompt", { hook_event_name: "UserPromptSubmit", prompt: "Tidy up." });
    shop.write("notes.md", "Overwritten.\n");
    await press("History");
    await press("Checkpoints");
    await press("Restore checkpoint 1");
    assert.equal(shop.read("notes.md"), "Overwritten.\n");
    await press("Restore");
    await see("What it replaced is in checkpoint 2");
    assert.equal(shop.read("notes.md"), "The only copy.\n");
  }));

test("a live update leaves the focus, the caret and the text alone", () =>
  visit(async ({ shop, page, see, press }) => {
    await press("History");
    await see("No decisions yet");
    await page.keyboard.press("/");
    await page.keyboard.type("npm lish");
    await Promise.all([..."lish"].map(() => page.keyboard.press("ArrowLeft")));
    assert.ok(shop.stops("npm publish"));
    await page.locator(".badge").waitFor();
    await page.keyboard.type("pub");
    assert.equal(await page.locator(":focus").inputValue(), "npm publish");
    await page.locator("summary", { hasText: "npm publish" }).waitFor();
  }));

test("a second browser is locked out, and the first is told when the room closes", () =>
  visit(async ({ page, link, browser, see, press }) => {
    assert.ok(!page.url().includes(new URL(link).hash));
    assert.equal(await page.evaluate(() => document.cookie), "");
    const second = await browser.newPage();
    await second.goto(link);
    await second.getByText("This link has been used").waitFor();
    await press("Quit");
    await press("Quit");
    await see("The control room has closed");
  }));

test("every screen fits a phone", () =>
  visit(
    async ({ shop, page, see }) => {
      assert.ok(shop.stops(`npm publish --tag ${"long".repeat(60)}`));
      const fits = async (key, text) => {
        await page.keyboard.press(key);
        await see(text);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), text);
      };
      await fits("1", "Approve once");
      await fits("2", "Start planning");
      await fits("3", "Stopped");
      await fits("4", "Claude Code loads the plugin");
    },
    { viewport: { width: 340, height: 700 }, colorScheme: "dark" },
  ));
