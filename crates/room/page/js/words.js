// Values as people read them.

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** `EVIDENCE_READY` becomes `Evidence ready`. @param {string} keyword */
export function sentence(keyword) {
  return keyword.charAt(0).toUpperCase() + keyword.slice(1).toLowerCase().replaceAll(/[-_]/g, " ");
}

/** `park-ranger` becomes `Park Ranger`. @param {string} role */
export function roleName(role) {
  return role.split("-").map(sentence).join(" ");
}

/** @param {string} at */
export function age(at) {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(at).toLocaleDateString(undefined, { day: "numeric", month: "short" });
}

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {string} path */
export function lastName(path) {
  return String(path).split("/").at(-1) || "/";
}

/** A lane is named after its checkout and its task. @param {string} root */
export function projectName(root) {
  const names = String(root).split("/.bearing/lanes/");
  return names.map(lastName).join(" · ");
}

/** @param {string} path @param {string} home */
export function fromHome(path, home) {
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : String(path);
}
