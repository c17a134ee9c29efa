// The tree of fields. The page knows only which nodes are open, and the server makes rows of that.

import {get} from '../lib/api.js';
import {h, icon} from '../lib/dom.js';
import {List} from '../lib/list.js';
import {go} from '../lib/place.js';
import {empty, rowLink} from '../lib/widgets.js';

/** @typedef {{member?: string, field?: string, layer?: string, offset?: number}} Target */
/**
 * @typedef {object} NodeRow
 * @property {string} key
 * @property {string} name
 * @property {number} depth
 * @property {string} kind
 * @property {string} value
 * @property {string} [target]
 * @property {Target} [link]
 * @property {boolean} [isOpen]
 * @property {boolean} [damaged]
 * @property {string} [error]
 */

/** Each request lists the open nodes, so those opened longest ago close. */
const mostOpen = 200;

/** @param {NodeRow} row */
const canOpen = row => ['layer', 'record', 'list'].includes(row.kind);

/** @param {string} path */
const parentOf = path => path.slice(0, Math.max(path.lastIndexOf('.'), 0));

export class Tree {
  /** @type {Set<string>} */
  #open = new Set();
  /** @type {List<NodeRow>} */
  #list;
  #file;

  /**
   * @param {{file: string, member?: string}} source
   * @param {AbortSignal} signal
   * @param {(path: string, byKey: boolean) => void} onSelect
   */
  constructor(source, signal, onSelect) {
    this.#file = source.file;
    this.#list = new List({
      label: 'Fields', class: 'tree', role: 'tree', rowHeight: 24, signal,
      load: (stretch, request) => get('tree', {...source, open: [...this.#open], ...stretch}, request),
      render: (row, element) => this.#render(row, element),
      empty: () => empty('bytes', 'No fields'),
      onSelect: (row, byKey) => onSelect(row.key, byKey),
      onOpen: row => (row.link ? go(this.#placeOf(row.link)) : this.#toggle(row)),
    });
    this.element = this.#list.element;
    this.#list.box.addEventListener('keydown', event => {
      const row = this.#list.selected;
      if (!row || event.altKey || event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
      event.preventDefault();
      if (canOpen(row) && Boolean(row.isOpen) === (event.key === 'ArrowLeft')) this.#toggle(row);
      else if (event.key === 'ArrowLeft' && row.depth > 0) onSelect(parentOf(row.key), true);
    });
  }

  /**
   * Opens what lies above a node, and selects it.
   * @type {(path: string, opensItToo?: boolean) => void}
   */
  reveal(path, opensItToo = false) {
    const before = this.#open.size;
    for (let above = opensItToo ? path : parentOf(path); above; above = parentOf(above)) this.#add(above);
    if (this.#open.size !== before || before === mostOpen) void this.#list.reset(path, 'reveal');
    else void this.#list.select(path);
  }

  /** Selects nothing, for a gap, but shows the layer. */
  deselect(/** @type {string} */ layer) {
    if (this.#list.total > 0) void this.#list.select(undefined);
    else this.reveal(layer, true);
  }

  /** @param {string} path */
  #add(path) {
    this.#open.delete(path);
    this.#open.add(path);
    if (this.#open.size > mostOpen) this.#open.delete([...this.#open][0]);
  }

  /** @param {NodeRow} row */
  #toggle(row) {
    if (!canOpen(row)) return;
    if (!this.#open.delete(row.key)) this.#add(row.key);
    void this.#list.reset(this.#list.selected?.key, 'stay');
  }

  /** @param {Target} target */
  #placeOf(target) {
    return {file: this.#file, view: 'study', ...target};
  }

  /** @type {(row: NodeRow, element: HTMLElement) => import('../lib/dom.js').Child[]} */
  #render(row, element) {
    element.style.setProperty('--depth', String(row.depth));
    element.dataset.kind = row.kind;
    element.classList.toggle('damaged', Boolean(row.damaged));
    element.setAttribute('aria-level', String(row.depth + 1));
    element.title = row.error ?? '';
    const twisty = h('span', 'twisty');
    if (canOpen(row)) {
      element.setAttribute('aria-expanded', String(Boolean(row.isOpen)));
      twisty.append(icon('chevron'));
      twisty.addEventListener('click', event => {
        event.stopPropagation();
        this.#toggle(row);
      });
    }
    return [
      twisty,
      h('span', 'label', row.name),
      row.value && h('span', 'value', row.value),
      row.link ? rowLink(this.#placeOf(row.link), `→ ${row.target || row.link.layer}`) : row.target && h('span', 'tag', row.target),
      row.error && h('span', 'fault', icon('alert'), row.error),
    ];
  }
}
