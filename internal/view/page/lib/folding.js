// Which nodes of a tree the user has opened or closed. The server decides for all others.

import {h, icon} from './dom.js';

export class Folding {
  /** @type {Map<string, boolean>} */
  #isOpen = new Map();
  #above;

  /** @param {(key: string) => string[]} above returns the keys of the nodes above one, and may return more */
  constructor(above) {
    this.#above = above;
  }

  get query() {
    const keys = (/** @type {boolean} */ state) => [...this.#isOpen].flatMap(([key, isOpen]) => (isOpen === state ? [key] : []));
    return {open: keys(true), closed: keys(false)};
  }

  /** @param {{key: string, isOpen?: boolean}} row */
  toggle(row) {
    this.#isOpen.set(row.key, !row.isOpen);
  }

  /**
   * Opens what lies above a node, and tells whether that is news.
   * @param {string} key
   */
  reveal(key) {
    const shut = this.#above(key).filter(above => !this.#isOpen.get(above));
    for (const above of shut) this.#isOpen.set(above, true);
    return shut.length > 0;
  }
}

/**
 * Indents a row, and returns the arrow that opens it.
 * @type {(row: {depth: number, isOpen?: boolean}, element: HTMLElement, toggle: false | (() => void)) => HTMLElement}
 */
export function twisty(row, element, toggle) {
  element.style.setProperty('--depth', String(row.depth));
  element.setAttribute('aria-level', String(row.depth + 1));
  if (!toggle) return h('span', 'fold');
  element.setAttribute('aria-expanded', String(Boolean(row.isOpen)));
  const onclick = (/** @type {Event} */ event) => {
    event.stopPropagation();
    toggle();
  };
  return h('span', {class: 'fold', onclick}, icon('chevron'));
}

/**
 * Lets the left and right arrows close and open the selected row.
 * @template {{key: string, isOpen?: boolean}} Row
 * @param {import('./list.js').List<Row>} list
 * @param {(row: Row) => void} toggle
 */
export function foldByKeys(list, toggle) {
  list.box.addEventListener('keydown', event => {
    const row = list.selected;
    if (!row || event.altKey || event.key !== (row.isOpen ? 'ArrowLeft' : 'ArrowRight')) return;
    event.preventDefault();
    toggle(row);
  });
}
