// The tree of fields. The page knows only which nodes are open, and the server makes rows of that.

import {get} from '../lib/api.js';
import {h, icon} from '../lib/dom.js';
import {List} from '../lib/list.js';
import {hex, number} from '../lib/format.js';
import {go} from '../lib/place.js';
import {empty, rowLink} from '../lib/widgets.js';

/** @typedef {{member?: string, field?: string, layer?: string, offset?: number, end?: number}} Target */
/**
 * @typedef {object} NodeRow
 * @property {string} key
 * @property {string} name
 * @property {number} depth
 * @property {string} kind
 * @property {string} value
 * @property {import('./hex.js').Span} [bytes] none if it is computed
 * @property {string} [number] of an export or an import
 * @property {string} [origId]
 * @property {string} [target]
 * @property {Target} [link]
 * @property {boolean} [isOpen]
 * @property {boolean} [damaged]
 * @property {string} [error]
 */

/** Each request lists the open nodes, so beyond this those opened longest ago close, but never before what they hold. */
const mostOpen = 4000;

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
   * @param {import('./hex.js').Source} source
   * @param {AbortSignal} signal
   * @param {(path: string, byKey: boolean) => void} onSelect
   * @param {import('./hex.js').Watcher} watch
   */
  constructor(source, signal, onSelect, watch) {
    this.#file = source.file;
    this.#list = new List({
      label: 'Fields', class: 'tree', role: 'tree', rowHeight: 24, signal,
      load: (stretch, request) => get('tree', {...source, open: [...this.#open], ...stretch}, request).then(watch),
      render: (row, element) => this.#render(row, element),
      empty: () => empty('bytes', 'No fields'),
      onSelect: (row, byKey) => onSelect(row.key, byKey),
      onOpen: row => (row.link ? go(this.#placeOf(row.link)) : this.#toggle(row)),
    });
    const headings = h('div', {class: 'tree-headings', 'aria-hidden': 'true'}, h('span', 'grow', 'Field'), h('span', 'start', 'Offset'), h('span', 'size', 'Size'));
    this.element = h('div', 'pane', headings, this.#list.element);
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
    if (this.#openUpFrom(opensItToo ? path : parentOf(path))) void this.#list.reset(path, 'reveal');
    else void this.#list.select(path);
  }

  /** Selects nothing, for a gap, but shows the layer. */
  deselect(/** @type {string} */ layer) {
    if (this.#list.total > 0) void this.#list.select(undefined);
    else this.reveal(layer, true);
  }

  reload() {
    void this.#list.reset(this.#list.selected?.key, 'stay');
  }

  /** Opens a node and all above it, and returns whether any was closed. */
  #openUpFrom(/** @type {string} */ path) {
    let wasClosed = false;
    for (let above = path; above; above = parentOf(above)) {
      if (!this.#open.delete(above)) wasClosed = true;
      this.#open.add(above);
    }
    for (const oldest of [...this.#open].slice(0, -mostOpen)) this.#open.delete(oldest);
    return wasClosed;
  }

  /** @param {NodeRow} row */
  #toggle(row) {
    if (!canOpen(row)) return;
    if (!this.#open.delete(row.key)) this.#openUpFrom(row.key);
    this.reload();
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
    element.title = row.error ?? (row.origId ? `Original name: ${row.origId}` : '');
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
      row.number && h('span', 'tag number', row.number),
      row.value && h('span', 'value', row.value),
      row.link ? rowLink(this.#placeOf(row.link), `→ ${row.target || row.link.layer}`) : row.target && h('span', 'tag', row.target),
      row.error && h('span', 'fault', icon('alert'), row.error),
      h('span', 'start', row.bytes && hex(row.bytes.start)),
      h('span', 'size', row.bytes && number(row.bytes.end - row.bytes.start)),
    ];
  }
}
