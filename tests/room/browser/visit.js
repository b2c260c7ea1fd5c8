// A scratch project, `bearing start` in it, and Chromium on its page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const HERE = path.dirname(fileURLToPath(import.meta.url));
const EXAMPLE = path.join(HERE, "../../../examples/rate-limiting");
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const PATIENCE = 120_000;

function located(program) {
  return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

/** The example's shop. Its PATH holds a few tools and a scripted `claude`, and no real host. */
class Shop {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "bearing-browser-")));
  root = path.join(this.home, "shop");
  bin = path.join(this.home, "bin");
  env = { HOME: this.home, PATH: `${this.bin}:${process.env.BEARING_BINARIES}`, GIT_CONFIG_NOSYSTEM: "1", EXAMPLE };

  constructor() {
    fs.cpSync(path.join(EXAMPLE, "project"), this.root, { recursive: true });
    this.write("bearing.toml", "[[check]]\nname = 'test'\nrun = 'node --test'\n");
    this.write("../.gitconfig", "[user]\nname = Owner\nemail = owner@example.test\n[init]\ndefaultBranch = main\n");
    fs.mkdirSync(this.bin);
    for (const tool of ["git", "sh", "node", "sleep", "grep"]) fs.symlinkSync(located(tool), path.join(this.bin, tool));
    fs.symlinkSync(path.join(HERE, "host.js"), path.join(this.bin, "claude"));
    this.sh("git init -q; git add -A; git commit -qm start; bearing install claude");
  }

  sh(script, input) {
    return execFileSync("/bin/sh", ["-ec", script], { cwd: this.root, env: this.env, encoding: "utf8", input });
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, file)), { recursive: true });
    fs.writeFileSync(path.join(this.root, file), text);
  }

  /** Copies one of the example's folders into the project. */
  copy(part, folder) {
    fs.cpSync(path.join(EXAMPLE, part), path.join(this.root, folder), { recursive: true });
  }

  read(file) {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  hook(event, fields) {
    return this.sh(`bearing-hook-codex ${event}`, JSON.stringify({ session_id: "chat", cwd: this.root, ...fields }));
  }

  /** Whether the guard stops an agent's command. Nothing is run. */
  stops(command) {
    return this.hook("pre-tool", {
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    }).includes("deny");
  }

  /** Ends the room that is open, if one is, and returns a new one's link. */
  async start() {
    await this.quit();
    const options = { cwd: this.root, env: this.env, stdio: ["ignore", "pipe", "inherit"] };
    this.room = spawn("bearing", ["start", "--no-open"], options);
    let printed = "";
    for await (const chunk of this.room.stdout) {
      const link = /(http\S+)\s/.exec((printed += chunk))?.[1];
      if (link) return link;
    }
    throw new Error(`bearing start printed no link: ${printed}`);
  }

  async quit() {
    if (this.room?.kill()) await once(this.room, "exit");
  }
}

/** Runs `steps` on the page. It fails if the page throws, breaks its policy or asks another server for anything. */
export async function visit(steps, options = {}) {
  const shop = new Shop();
  const browser = await chromium.launch({ executablePath: located("chromium"), args: QUIET, timeout: PATIENCE });
  const faults = [];
  try {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    const link = await shop.start();
    await page.goto(link);
    const see = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
    const press = (name) =>
      page
        .getByRole("button", { name, exact: true })
        .or(page.getByRole("link", { name, exact: true }))
        .last()
        .click();
    await see("Nothing waits for you");
    await steps({ shop, page, link, browser, see, press }).catch(async (cause) => {
      throw new Error(`${cause.message}\nThe page shows:\n${await page.locator("body").innerText()}\n${faults}`, {
        cause,
      });
    });
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
    await shop.quit();
    fs.rmSync(shop.home, { recursive: true, maxRetries: 5 });
  }
}
