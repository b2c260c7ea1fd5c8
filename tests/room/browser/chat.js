// The example's Journey, done with commands, as an agent in a chat would.

/** Writes the plan, and approves it in the Inbox. */
export async function approved({ shop, see, press }) {
  shop.sh("bearing journey new rate-limiting");
  const [{ folder }] = JSON.parse(shop.sh("bearing journey list --json"));
  shop.copy("plan", folder);
  shop.sh("bearing journey map");
  await press("Approve plan");
  await see("Nothing waits for you");
}

export function prove(shop) {
  for (const task of ["T1", "T2"]) {
    shop.sh(`bearing task start ${task}`);
    shop.copy(task, ".");
    shop.sh(`bearing task done ${task}`);
  }
}
