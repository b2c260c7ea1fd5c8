// The server. Every request carries the cookie, and the pass that only this origin's storage holds.

const PASS = "pass";

/** @typedef {"open" | "locked" | "gone"} Line */
export const link = { /** @type {Line} */ line: "open", why: "" };

/** @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function call(path, body) {
  const headers = { "Bearing-Pass": localStorage.getItem(PASS) ?? "", "Content-Type": "application/json" };
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/bearing/${path}`, { headers, ...sent }).catch((cause) => {
    link.line = "gone";
    throw new Error("The control room is not running. Run `bearing start` to open it again.", { cause });
  });
  const reply = await response.json();
  link.line = response.status === 401 ? "locked" : "open";
  if (response.status === 401) link.why ||= reply.error;
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Spends the capability in the address, if there is one. A browser that is already in stays in. */
export async function enter() {
  const capability = /^#(\w+)$/.exec(location.hash)?.[1];
  if (!capability) return;
  history.replaceState(null, "", "/");
  await call("enter", { capability }).then(
    ({ pass }) => localStorage.setItem(PASS, pass),
    () => {},
  );
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
