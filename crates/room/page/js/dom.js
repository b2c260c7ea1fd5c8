// Screens describe what they show, and `patch` changes only what differs. So an update leaves focus, selection, scroll
// and typing alone. A string is only ever a text node: nothing here parses markup.

/** @typedef {{ tag: string, props: Record<string, any>, children: Shape[], text?: string }} Shape */
/** @typedef {Shape | string | number | false | null | undefined | Children} Child */
/** @typedef {{ [index: number]: Child, length: number }} Children */

const SVG = new Set(["svg", "path"]);
/** Characters that could hide or reorder part of a command. */
const HIDING = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** @type {WeakMap<Node, Shape>} */
const shapes = new WeakMap();

/**
 * @param {string} selector A tag with its classes, as in `p.faint`.
 * @param {Record<string, any>} props Attributes, `on…` handlers, and a `key` that tells siblings apart.
 * @param {Child[]} children
 * @returns {Shape}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, props: { ...props, class: classes.join(" ") || null }, children: flat(children) };
}

/**
 * What is absent keeps its place as an empty text, so that its siblings keep theirs.
 * @param {Child} child
 * @returns {Shape[]}
 */
function flat(child) {
  if (Array.isArray(child)) return child.flatMap(flat);
  if (child && typeof child === "object") return [/** @type {Shape} */ (child)];
  const text = child || child === 0 ? String(child).replaceAll("\r\n", "\n").replace(HIDING, spelled) : "";
  return [{ tag: "#text", props: {}, children: [], text }];
}

/** @param {string} character */
function spelled(character) {
  return `\\u{${character.charCodeAt(0).toString(16)}}`;
}

/** @param {Element} parent @param {Child} content */
export function patch(parent, content) {
  const wanted = flat(content);
  const old = [...parent.childNodes];
  const oldNames = names(old.map((node) => shapes.get(node)));
  const spare = new Map(old.map((node, index) => [oldNames[index], node]));
  const nodes = names(wanted).map((name, index) => {
    const node = spare.get(name) ?? create(wanted[index].tag);
    spare.delete(name);
    return node;
  });
  for (const node of spare.values()) node.remove();
  let place = parent.firstChild;
  nodes.forEach((node, index) => {
    update(node, wanted[index]);
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
  });
}

/**
 * A keyed shape is known by its key, and any other by its place among the unkeyed.
 * @param {(Shape | undefined)[]} row
 */
function names(row) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return row.map((shape) => {
    const key = String(shape?.props.key ?? "");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${shape?.tag} ${key} ${seen.get(key)}`;
  });
}

/** @param {string} tag @returns {ChildNode} */
function create(tag) {
  if (tag === "#text") return document.createTextNode("");
  return SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/** @param {Node} node @param {Shape} shape */
function update(node, shape) {
  const before = shapes.get(node);
  if (before === shape) return;
  shapes.set(node, shape);
  if (!(node instanceof Element)) {
    if (before?.text !== shape.text) node.nodeValue = shape.text ?? "";
    return;
  }
  patch(node, shape.children);
  for (const name of Object.keys({ ...before?.props, ...shape.props })) {
    const value = shape.props[name];
    if (name.startsWith("on") || name === "value" || name === "checked") {
      if (Reflect.get(node, name) !== value) Reflect.set(node, name, value ?? null);
    } else if (name !== "key" && value !== before?.props[name]) {
      if (value === false || value === null || value === undefined) node.removeAttribute(name);
      else node.setAttribute(name, String(value));
    }
  }
}
