#!/usr/bin/env node
// Stands in for Claude Code's headless mode: it runs a hook, does what the example's agents did, and answers.
// It waits for as long as `~/hold` holds words that are in its packet.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";

const { HOME, EXAMPLE } = process.env;
const QUESTIONS = [
  {
    text: "What counts as one client?",
    recommendation: "The `client` field",
    why: "Every request has it.",
    options: ["The address"],
  },
  { text: "What does a refused client get?", recommendation: "Status 429", why: "Client libraries retry on it." },
];

const example = (file) => fs.readFileSync(`${EXAMPLE}/${file}`, "utf8");

function plan(packet) {
  if (!packet.includes("Answer: ")) return `I have read the project.\n\n${JSON.stringify({ questions: QUESTIONS })}`;
  const [, file, design] = /Fill in `(.+?)` and `(.+?)`/.exec(packet);
  const changed = packet.includes("Say how to turn it off") ? "\nTo turn it off, stop calling `allow`.\n" : "";
  const own = fs.existsSync(`${HOME}/plan.md`) && fs.readFileSync(`${HOME}/plan.md`, "utf8");
  fs.writeFileSync(file, (own || example("plan/rate-limiting-technical-plan.md")) + changed);
  fs.writeFileSync(design, example("plan/design.md"));
  return "The limiter comes first, and then the app uses it.";
}

function work(packet) {
  if (packet.startsWith("# Router")) return plan(packet);
  if (packet.startsWith("# Park Ranger")) {
    const markup =
      "- P3 src/app.js:1: <img src=x onerror=alert(1)> is echoed. Reproduce: send <script>alert(2)</script>";
    return `## Findings\n\n${example("findings.md")}${markup}\n\nVerdict: repair-required`;
  }
  const step = `${EXAMPLE}/${/^# Task (\w+)/m.exec(packet)?.[1] ?? "repair"}`;
  if (fs.existsSync(step)) fs.cpSync(step, ".", { recursive: true });
  return "Done.";
}

async function released(packet) {
  const words = fs.existsSync(`${HOME}/hold`) && fs.readFileSync(`${HOME}/hold`, "utf8");
  if (words && packet.includes(words)) await setTimeout(100).then(() => released(packet));
}

if (process.argv.includes("plugin")) {
  console.log(JSON.stringify([{ id: "bearing@skills-dir", enabled: true }]));
} else {
  const prompt = fs.readFileSync(0, "utf8");
  const event = { session_id: `host-${process.pid}`, cwd: process.cwd(), hook_event_name: "UserPromptSubmit", prompt };
  execFileSync("bearing-hook-claude", ["prompt"], { input: JSON.stringify(event) });
  await released(prompt);
  const modelUsage = { scripted: { inputTokens: 18_400, outputTokens: 1230 } };
  console.log(JSON.stringify({ type: "result", result: work(prompt), modelUsage }));
}
