// A list of any length, which has elements only for the rows on screen and asks only for those.

import {messageOf, waysOf} from './api.js';
import {fill, h, settled} from './dom.js';
import {Scroller} from './scroller.js';
import {failure, loading} from './widgets.js';

/** @typedef {'top' | 'stay' | 'reveal'} Scroll where a list goes when it is loaded anew; only "stay" does not follow the selected row */
/** @typedef {{from: number, count: number, at?: string}} Stretch */
/**
 * @template Row
 * @typedef {{total: number, from: number, rows: Row[], at: number, notes?: string[], warnings?: import('./api.js').Problem[], error?: string, size?: number}} Rows
 */
/**
 * @template Row
 * @typedef {object} Options
 * @property {string} label
 * @property {string} class
 * @property {number} rowHeight
 * @property {number} [tileWidth] lays the rows out as a grid
 * @property {string} [role]
 * @property {AbortSignal} [signal]
 * @property {(stretch: Stretch, signal: AbortSignal) => Promise<Rows<Row>>} load
 * @property {(row: Row, element: HTMLElement) => import('./dom.js').Child[]} render
 * @property {() => HTMLElement} empty
 * @property {(rows: Rows<Row>) => void} [onLoad]
 * @property {(row: Row, byKey: boolean) => void} [onSelect] a click, or an arrow key
 * @property {(row: Row) => void} [onOpen] a double click, or Enter
 * @property {boolean} [isPassive] leaves the keys and the mouse to its owner
 */

const keptRows = 2000;
let lists = 0;

/** @template {{key: string}} Row */
export class List {
  total = 0;
  /** The index of the selected row, or -1. */
  cursor = -1;
  #id = `list${++lists}`;
  /** @type {Map<number, Row>} */
  #rows = new Map();
  /** @type {Map<number, {row?: Row, element: HTMLElement}>} */
  #shown = new Map();
  #state = h('div', 'list-state', loading());
  #request = new AbortController();
  #isBusy = false;
  /** Set from a key press until its row has arrived and been reported. */
  #owesSelect = false;
  /** @type {{at?: string, scroll: Scroll, done: Promise<void>} | undefined} */
  #resetting;
  #options;
  #scroller;

  /** @param {Options<Row>} options */
  constructor(options) {
    this.#options = options;
    this.box = h('div', {class: `list ${options.class}`, tabindex: 0, role: options.role ?? 'listbox', 'aria-label': options.label});
    this.element = h('div', 'list-frame', this.box, this.#state);
    this.#scroller = new Scroller(this.box, () => this.#draw());
    const sizes = new ResizeObserver(() => this.#scroller.scrollTo(this.#scroller.top));
    sizes.observe(this.box);
    options.signal?.addEventListener('abort', () => {
      sizes.disconnect();
      this.#request.abort();
    });
    if (options.isPassive) return;
    this.box.addEventListener('keydown', event => this.#onKey(event));
    this.box.addEventListener('click', event => this.#onClick(event));
  }

  get selected() {
    return this.#rows.get(this.cursor);
  }

  /**
   * Loads the list anew, and selects the row with a key. The old rows stay until then.
   * @param {string} [at]
   * @param {Scroll} [scroll]
   */
  reset(at, scroll = 'top') {
    this.#resetting = {at, scroll, done: this.#reload(at, scroll)};
    return this.#resetting.done;
  }

  /** @type {(at: string | undefined, scroll: Scroll) => Promise<void>} */
  async #reload(at, scroll) {
    const count = this.#capacity();
    const from = scroll === 'top' ? 0 : Math.max(this.#visible()[0] - Math.floor(count / 4), 0);
    const page = await this.#fetch({from, count, at});
    if (!page) return;
    this.#rows.clear();
    this.cursor = page.at;
    this.#take(page);
    if (scroll === 'top') this.#scroller.top = 0;
    if (scroll !== 'stay' && page.at >= 0) this.reveal(page.at, true);
    else this.#scroller.scrollTo(this.#scroller.top);
  }

  /**
   * Selects the row with a key, or none. It asks the server only if the row is not at hand.
   * @param {string} [key]
   */
  async select(key) {
    if (this.#resetting) {
      const {at, scroll, done} = this.#resetting;
      await (at === key ? done : this.reset(key, scroll === 'top' ? scroll : 'reveal'));
      return;
    }
    // The place lags behind the keys, and must not pull the cursor back.
    if (this.#owesSelect || key !== undefined && this.selected?.key === key) return;
    const index = key === undefined ? -1 : [...this.#rows].find(([, row]) => row.key === key)?.[0];
    if (index === undefined) {
      await this.reset(key, 'reveal');
      return;
    }
    this.cursor = index;
    if (index >= 0) this.reveal(index, true);
    else this.#draw();
  }

  /** @type {(index: number, mayCentre?: boolean) => void} */
  reveal(index, mayCentre = false) {
    const {rowHeight} = this.#options;
    const top = Math.floor(index / this.#columns()) * rowHeight;
    const room = this.box.clientHeight - rowHeight;
    const nearest = Math.max(Math.min(this.#scroller.top, top), top - room);
    const isFar = Math.abs(nearest - this.#scroller.top) > rowHeight;
    this.#scroller.scrollTo(mayCentre && isFar ? top - Math.floor(room / 3 / rowHeight) * rowHeight : nearest);
  }

  /**
   * Tells a list whose rows are in the page that it has more.
   * @param {number} total
   */
  grow(total) {
    this.#take({total, from: 0, rows: [], at: -1});
    this.#draw();
  }

  /** The rows that one press of Page Down passes. */
  pageSize() {
    return Math.max(Math.floor(this.box.clientHeight / this.#options.rowHeight) - 1, 1) * this.#columns();
  }

  #columns(width = this.box.clientWidth) {
    return Math.max(Math.floor(width / (this.#options.tileWidth ?? Infinity)), 1);
  }

  /** Twice what the window could show, since the list may not be laid out yet. */
  #capacity() {
    return Math.min(2 * Math.ceil(innerHeight / this.#options.rowHeight) * this.#columns(innerWidth), 512);
  }

  #visible() {
    const {rowHeight} = this.#options;
    const first = Math.floor(this.#scroller.top / rowHeight);
    const end = Math.ceil((this.#scroller.top + this.box.clientHeight) / rowHeight);
    return [first * this.#columns(), Math.min(end * this.#columns(), this.total)];
  }

  /** @param {Stretch} stretch */
  async #fetch(stretch) {
    this.#request.abort();
    if (this.#options.signal?.aborted) return undefined;
    this.#request = new AbortController();
    const {signal} = this.#request;
    this.#setBusy(true);
    try {
      const page = await this.#options.load(stretch, signal);
      if (signal.aborted) return undefined;
      this.#options.onLoad?.(page);
      return page;
    } catch (error) {
      if (signal.aborted) return undefined;
      this.total = 0;
      this.#owesSelect = false;
      this.#draw();
      fill(this.#state, failure(messageOf(error), waysOf(error)));
      return undefined;
    } finally {
      if (!signal.aborted) this.#setBusy(false);
    }
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.#isBusy = isBusy;
    if (!isBusy) this.#resetting = undefined;
    this.box.setAttribute('aria-busy', String(isBusy));
  }

  /** @param {Rows<Row>} page */
  #take(page) {
    if (this.#rows.size > keptRows) this.#rows = new Map([...this.#rows].filter(([index]) => this.#shown.has(index) || index === this.cursor));
    page.rows.forEach((row, i) => this.#rows.has(page.from + i) || this.#rows.set(page.from + i, row));
    this.total = page.total;
    fill(this.#state, page.total === 0 && this.#options.empty());
    this.#scroller.setHeight(Math.ceil(this.total / this.#columns()) * this.#options.rowHeight);
  }

  /** @param {number} missing the first row on screen that is not at hand */
  async #loadAround(missing) {
    const count = this.#capacity();
    const page = await this.#fetch({from: Math.max(missing - Math.floor(count / 3), 0), count});
    if (!page) return;
    this.#take(page);
    // A damaged list may have fewer rows than it counts, and asking again would not bring them.
    this.#draw(this.#rows.has(missing));
  }

  #draw(mayLoad = true) {
    const {rowHeight} = this.#options;
    const [first, end] = this.#visible();
    const columns = this.#columns();
    this.#scroller.setHeight(Math.ceil(this.total / columns) * rowHeight);
    for (const [index, {row, element}] of this.#shown) {
      if (index >= first && index < end && row === this.#rows.get(index)) continue;
      element.remove();
      this.#shown.delete(index);
    }
    let missing = -1;
    for (let index = end - 1; index >= first; index--) {
      const {row, element} = this.#shown.get(index) ?? this.#build(index);
      if (!row) missing = index;
      element.style.top = `${Math.floor(index / columns) * rowHeight - this.#scroller.top}px`;
      element.style.left = `${100 * (index % columns) / columns}%`;
      element.style.width = `${100 / columns}%`;
      if (!this.#options.isPassive) element.setAttribute('aria-selected', String(index === this.cursor));
    }
    if (this.#shown.has(this.cursor)) this.box.setAttribute('aria-activedescendant', `${this.#id}-${this.cursor}`);
    else this.box.removeAttribute('aria-activedescendant');
    if (missing >= 0 && mayLoad && !this.#isBusy) void this.#loadAround(missing);
    if (this.#owesSelect && this.selected) this.#reportSoon();
  }

  /** Rows are built from the last one up, so that each can go before the next and keep the reading order. */
  #build(/** @type {number} */ index) {
    const row = this.#rows.get(index);
    const role = {tree: 'treeitem', list: 'listitem'}[this.#options.role ?? ''] ?? 'option';
    const element = h('div', {class: row ? 'row' : 'row waiting', id: `${this.#id}-${index}`, role, 'data-index': index, 'data-key': row?.key});
    element.style.height = `${this.#options.rowHeight}px`;
    if (row) fill(element, ...this.#options.render(row, element));
    this.#scroller.window.insertBefore(element, this.#shown.get(index + 1)?.element ?? null);
    this.#shown.set(index, {row, element});
    return {row, element};
  }

  /** A key that is held down moves the cursor at once, and the rest of the page when it pauses. */
  #reportSoon = settled(40, () => this.#report());

  #report() {
    if (!this.#owesSelect || !this.selected || this.#options.signal?.aborted) return;
    this.#owesSelect = false;
    this.#options.onSelect?.(this.selected, true);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.defaultPrevented || event.altKey || this.total === 0) return;
    const columns = this.#columns();
    /** @type {Record<string, number>} */
    const steps = {ArrowDown: columns, ArrowUp: -columns, PageDown: this.pageSize(), PageUp: -this.pageSize(), Home: -Infinity, End: Infinity};
    if (this.#options.tileWidth) Object.assign(steps, {ArrowRight: 1, ArrowLeft: -1});
    if (event.key === 'Enter' && this.selected) {
      const row = this.selected;
      this.#report();
      this.#options.onOpen?.(row);
    } else if (event.key in steps) {
      const target = this.cursor < 0 && event.key !== 'End' ? this.#visible()[0] : this.cursor + steps[event.key];
      this.cursor = Math.max(Math.min(target, this.total - 1), 0);
      this.#owesSelect = true;
      this.reveal(this.cursor);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const index = Number(target.closest('.row')?.getAttribute('data-index') ?? NaN);
    const row = this.#rows.get(index);
    if (!row || target.closest('a')) return;
    this.cursor = index;
    this.#owesSelect = false;
    this.#draw();
    if (event.detail === 2) this.#options.onOpen?.(row);
    else this.#options.onSelect?.(row, false);
  }
}
