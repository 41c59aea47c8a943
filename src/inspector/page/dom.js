// Builds and updates elements. Strings only ever become text nodes, so no name can be markup.

/** @typedef {Node | string | null | false} Child */

/** @param {Child[]} children */
const nodesOf = (children) =>
  children
    .filter((child) => child !== null && child !== false)
    .map((child) => (typeof child === "string" ? new Text(child) : child));

/**
 * @param {string} tag With any classes, as "td.name.dim".
 * @param {Record<string, string | number>} attributes One that starts with "--" is a CSS variable.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("--")) element.style.setProperty(key, String(value));
    else element.setAttribute(key, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * Gives `parent` these children, but keeps the nodes that it can: replacing them several times a
 * second would lose clicks, the focus and selected text.
 * @param {Node} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  const wanted = nodesOf(children);
  for (const [index, node] of wanted.entries()) {
    const old = parent.childNodes[index];
    if (old === undefined) parent.appendChild(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof HTMLElement && node instanceof HTMLElement) update(old, node);
    else if (old.textContent !== node.textContent) old.textContent = node.textContent;
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function update(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The Content-Security-Policy forbids setting the attribute itself.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  show(old, ...fresh.childNodes);
}

/**
 * Sizes a canvas to its box and clears it. The context draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("the browser cannot draw on a canvas");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "10px Inter, system-ui, sans-serif";
  return context;
}
