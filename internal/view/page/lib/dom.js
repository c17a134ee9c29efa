// Builds elements. A string only ever becomes a text node, so nothing from a file is markup.

/** @typedef {Node | string | false | null | undefined | 0} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An attribute that is a function listens: `onclick` to "click". One that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes or just the class
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? {class: attributes} : attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter(child => typeof child === 'string' || child instanceof Node));
}

/** Outlines on a grid of 16. */
const outlines = {
  alert: 'M8 2.2 14.5 13.5h-13zM8 6.5v3M8 11.4v.1',
  bytes: 'M3 3h3.5v4H3zM11 3h1v4M10 7h3.5M4 9.5h1v4M3 13.5h3.5M9.5 9.5H13v4H9.5z',
  check: 'm3 8.5 3.3 3.3L13 4.5',
  chevron: 'm6 4 4 4-4 4',
  close: 'm4 4 8 8M12 4l-8 8',
  compare: 'M2.5 5h10M10 2.5 12.5 5 10 7.5M13.5 11h-10M6 8.5 3.5 11 6 13.5',
  copy: 'M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3',
  dialogue: 'M2.5 3h11v8H8l-3 2.5V11H2.5zM5 6h6M5 8.3h4',
  download: 'M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10',
  edit: 'm3 13 .6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5',
  file: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5',
  folder: 'M2 3.5h4.5L8 5h6v8H2z',
  game: 'M4.5 4.5h7a3 3 0 0 1 3 3v2.5a2 2 0 0 1-3.6 1.2L10 10H6l-.9 1.2A2 2 0 0 1 1.5 10V7.5a3 3 0 0 1 3-3zM5 6.3v2M4 7.3h2M11 7.3v.1',
  grid: 'M2.5 3h11v10h-11zM2.5 6.3h11M2.5 9.6h11M6.5 3v10',
  help: 'M8 14.2A6.2 6.2 0 1 0 8 1.8a6.2 6.2 0 0 0 0 12.4zM6.2 6.4A1.8 1.8 0 1 1 8 8.2V9M8 11.2v.1',
  list: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.5 4h.5M2.5 8h.5M2.5 12h.5',
  mod: 'M8 1.8 13.5 5v6L8 14.2 2.5 11V5zM2.5 5 8 8l5.5-3M8 8v6.2',
  picture: 'M2.5 3h11v10h-11zM2.5 11 6 7.5l3 3L10.5 9l3 3M10.5 5.9v.1',
  plus: 'M8 3v10M3 8h10',
  properties: 'M2.5 5h5M10.5 5h3M2.5 11h3M8.5 11h5M9 3.5v3M7 9.5v3',
  redo: 'm10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3.5',
  remove: 'M3 4.5h10M6 4.5v-2h4v2M4.3 4.5l.6 9h6.2l.6-9',
  search: 'M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.4 10.4 13.5 13.5',
  sidebar: 'M2 3h12v10H2zM6 3v10',
  theme: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 2v12M8 5l3.5-1.5M8 8l5.3-2.3M8 11l6-2.6',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6.5',
  upload: 'M8 10.5v-8M4.5 6 8 2.5 11.5 6M3 13.5h10',
};

/** @typedef {keyof typeof outlines} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  const path = document.createElementNS(namespace, 'path');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', outlines[name]);
  svg.append(path);
  return svg;
}

/** @param {EventTarget | null} target */
export function isTextField(target) {
  return target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement && target.type !== 'checkbox';
}

/**
 * Delays work until calls have paused.
 * @template {unknown[]} Arguments
 * @param {number} milliseconds
 * @param {(...args: Arguments) => void} work
 * @param {AbortSignal} [signal] drops a call that is still waiting
 */
export function settled(milliseconds, work, signal) {
  let timer = 0;
  return (/** @type {Arguments} */ ...args) => {
    clearTimeout(timer);
    timer = setTimeout(() => signal?.aborted || work(...args), milliseconds);
  };
}
