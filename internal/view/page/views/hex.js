// A layer's bytes, coloured by the fields that claim them.

import {get} from '../lib/api.js';
import {fill, h, settled} from '../lib/dom.js';
import {List} from '../lib/list.js';
import {empty, notice} from '../lib/widgets.js';

/** @typedef {{key: string, bytes: string, kinds: string}} HexRow */
/** @typedef {{file: string, member?: string}} Source */
/** @typedef {{start: number, end: number}} Span */

/** @type {Record<string, string>} */
const kindNames = {n: 'number', t: 'text', b: 'bytes', p: 'payload', g: 'gap', z: 'padding'};

/** The pixels that a row of 16 bytes needs. */
const roomFor16 = 580;

/** @typedef {(reply: any) => any} Watcher */

/**
 * Returns a function that passes replies on, and calls onOther when one is of other bytes than the last.
 * @type {(onOther: () => void) => Watcher}
 */
export function revisionWatcher(onOther) {
  let last = '';
  return reply => {
    if (last && last !== reply.revision) setTimeout(onOther); // after the reply has been used
    last = reply.revision;
    return reply;
  };
}

export class Hex {
  #layer = '';
  #width = 16;
  /** The range that is marked. */
  #start = 0;
  #end = 0;
  /** A selection runs from the anchor to the cursor. */
  #anchor = -1;
  #cursor = -1;
  /** Set while keys move the cursor, which the place lags behind. */
  #isMoving = false;
  #size = 0;
  /** @type {Span[]} the matches of a search, in order */
  #matches = [];
  #headings = h('div', {class: 'hex-headings', 'aria-hidden': 'true'});
  #damage = h('div');
  /** @type {List<HexRow>} */
  #list;
  #onPick;

  /**
   * @param {Source} source
   * @param {AbortSignal} signal
   * @param {(start: number, end: number, byKey: boolean) => unknown} onPick
   * @param {Watcher} watch
   */
  constructor(source, signal, onPick, watch = revisionWatcher(() => this.reload())) {
    this.#onPick = (/** @type {boolean} */ byKey) => onPick(Math.min(this.#anchor, this.#cursor), Math.max(this.#anchor, this.#cursor) + 1, byKey);
    this.#list = new List({
      label: 'Bytes', class: 'hex', role: 'list', rowHeight: 20, signal, isPassive: true,
      load: (stretch, request) => get('hex', {...source, layer: this.#layer, width: this.#width, ...stretch}, request).then(watch),
      render: row => this.#render(row),
      empty: () => empty('bytes', 'No bytes'),
      onLoad: ({size = 0, error}) => {
        this.#size = size;
        fill(this.#damage, error && notice('error', error));
        fill(this.#headings, h('span', 'offset', this.#layer),
          h('span', 'digits', ...Array.from({length: this.#width}, (_, i) => h('span', {}, i.toString(16).toUpperCase().padStart(2, '0')))));
      },
    });
    this.element = h('div', 'pane bytes', this.#damage, this.#headings, this.#list.element);
    this.#watchMouse(signal);
    const pickSoon = settled(60, () => {
      this.#isMoving = false;
      this.#onPick(true);
    }, signal);
    this.#list.box.addEventListener('keydown', event => {
      if (!this.#onKey(event)) return;
      this.#isMoving = true;
      pickSoon();
    });
    const sizes = new ResizeObserver(() => this.#layer && this.#fitWidth() && this.#list.reset(String(Math.max(this.#cursor, this.#start))));
    sizes.observe(this.element);
    signal.addEventListener('abort', () => sizes.disconnect());
  }

  get layer() {
    return this.#layer;
  }

  /** The offset of the cursor or, without one, of what is marked. */
  get cursor() {
    return this.#cursor >= 0 ? this.#cursor : this.#start;
  }

  reload() {
    if (this.#layer) void this.#list.reset(undefined, 'stay');
  }

  /** @param {Span[]} matches */
  highlight(matches) {
    this.#matches = matches;
    this.#paintAll();
  }

  /**
   * Marks a range, and brings the cursor into view or, without one, the range's start.
   * @type {(layer: string, start: number, end: number, cursor?: number) => void}
   */
  show(layer, start, end, cursor = -1) {
    if (this.#isMoving) return;
    const isOwnRange = Math.min(this.#anchor, this.#cursor) === cursor && layer === this.#layer &&
      (this.#anchor === this.#cursor || Math.max(this.#anchor, this.#cursor) + 1 === end);
    if (!isOwnRange) this.#anchor = this.#cursor = cursor;
    this.#start = start;
    this.#end = end;
    const at = this.cursor;
    if (layer !== this.#layer) {
      this.#layer = layer;
      this.#fitWidth();
      void this.#list.reset(String(at));
    } else if (end > start) {
      this.#list.reveal(Math.floor(at / this.#width), true);
    }
    this.#paintAll();
  }

  /** Returns whether the number of bytes in a row has changed. */
  #fitWidth() {
    const before = this.#width;
    if (this.element.clientWidth > 0) this.#width = this.element.clientWidth < roomFor16 ? 8 : 16;
    return this.#width !== before;
  }

  /** @param {HexRow} row */
  #render({key, bytes, kinds}) {
    const offset = Number(key);
    const digits = h('span', 'digits');
    const letters = h('span', 'letters');
    digits.style.width = `${3 * this.#width}ch`;
    [...kinds].forEach((kind, i) => {
      const pair = bytes.slice(2 * i, 2 * i + 2).toUpperCase();
      const value = parseInt(pair, 16);
      const isLetter = value >= 0x20 && value < 0x7F;
      const name = pair === '??' ? 'unreadable' : kindNames[kind.toLowerCase()];
      const attributes = {'data-at': offset + i, 'data-kind': name};
      digits.append(this.#paint(h('span', {...attributes, 'data-first': kind < 'a', 'data-faint': value === 0}, pair)));
      letters.append(this.#paint(h('span', {...attributes, 'data-faint': !isLetter}, isLetter ? String.fromCharCode(value) : '·')));
    });
    return [h('span', 'offset', offset.toString(16).toUpperCase().padStart(8, '0')), digits, letters];
  }

  /** @param {HTMLElement} cell */
  #paint(cell) {
    const at = Number(cell.dataset.at);
    cell.classList.toggle('marked', at >= this.#start && at < this.#end);
    cell.classList.toggle('match', (this.#matches.findLast(({start}) => start <= at)?.end ?? 0) > at);
    cell.classList.toggle('cursor', at === this.#cursor);
    return cell;
  }

  #paintAll() {
    for (const cell of this.element.querySelectorAll('[data-at]')) this.#paint(/** @type {HTMLElement} */ (cell));
  }

  /** @type {(to: number, extend: boolean) => void} */
  #moveCursor(to, extend) {
    this.#cursor = to;
    if (!extend || this.#anchor < 0) this.#anchor = to;
    if (this.#anchor !== to) {
      this.#start = Math.min(this.#anchor, to);
      this.#end = Math.max(this.#anchor, to) + 1;
    }
    this.#paintAll();
  }

  /** @param {AbortSignal} signal */
  #watchMouse(signal) {
    let isDragging = false;
    const offsetOf = (/** @type {Event} */ event) => Number(/** @type {HTMLElement} */ (event.target).dataset.at);
    this.#list.box.addEventListener('mousedown', event => {
      isDragging = event.button === 0 && offsetOf(event) >= 0;
      if (isDragging) this.#moveCursor(offsetOf(event), event.shiftKey);
    });
    this.#list.box.addEventListener('mouseover', event => isDragging && offsetOf(event) >= 0 && this.#moveCursor(offsetOf(event), true));
    addEventListener('mouseup', () => {
      if (isDragging) this.#onPick(false);
      isDragging = false;
    }, {signal});
  }

  /** Returns whether the key has moved the cursor. */
  #onKey(/** @type {KeyboardEvent} */ event) {
    const page = this.#list.pageSize() * this.#width;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowRight: 1, ArrowLeft: -1, ArrowDown: this.#width, ArrowUp: -this.#width, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity,
    };
    if (event.key === 'Enter' && this.#cursor >= 0) this.#onPick(false);
    if (!(event.key in steps) || event.altKey || this.#list.total === 0) return false;
    event.preventDefault();
    if (this.#cursor < 0) this.#anchor = this.#cursor = this.#start;
    this.#moveCursor(Math.max(Math.min(this.#cursor + steps[event.key], this.#size - 1), 0), event.shiftKey);
    this.#list.reveal(Math.floor(this.#cursor / this.#width));
    return true;
  }
}
