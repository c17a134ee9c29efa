// The box that searches the open layer, and steps through its matches.

import {get, messageOf} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {number} from '../lib/format.js';
import {notice} from '../lib/widgets.js';

/** @typedef {import('./hex.js').Span} Span */
/** @typedef {{matches: Span[], skipped: number, more: boolean, damage: string[]}} Found the matches near an offset */

const types = [['text', 'Text'], ['hex', 'Hex'], ['int32', 'int32'], ['float32', 'float32']];

export class LayerSearch {
  /** What went wrong, or could not be searched. */
  remarks = h('div');
  #input = h('input', {
    type: 'search', id: 'search-layer', placeholder: 'Search this layer', 'aria-label': 'Search this layer', spellcheck: 'false', autocomplete: 'off',
    title: 'Text is found in any case, as UTF-8 and UTF-16. Numbers are little-endian.', oninput: () => this.forget(),
  });
  #type = h('select', {'aria-label': 'Search for', name: 'search-as', onchange: () => this.forget()}, ...types.map(([value, label]) => h('option', {value}, label)));
  #tally = h('span', {class: 'detail tally', role: 'status'});
  /** @type {Found | undefined} */
  #found;
  #request = new AbortController();
  #source;
  #bytes;
  #onMatch;

  /**
   * @param {import('./hex.js').Source} source
   * @param {import('./hex.js').Hex} bytes
   * @param {AbortSignal} signal
   * @param {(match: Span, isSmallStep: boolean) => void} onMatch
   */
  constructor(source, bytes, signal, onMatch) {
    this.#source = source;
    this.#bytes = bytes;
    this.#onMatch = onMatch;
    signal.addEventListener('abort', () => this.#request.abort());
    this.#input.addEventListener('keydown', event => event.key === 'Enter' && void this.#step(event.shiftKey));
    // The page's usual button would drop a quick second click.
    /** @type {(name: string, title: string) => HTMLElement} */
    const arrow = (name, title) =>
      h('button', {type: 'button', class: `button plain ${name}`, title, 'aria-label': title, onclick: () => this.#step(name === 'previous')}, icon('chevron'));
    this.element = h('div', {class: 'search', role: 'search'},
      h('label', 'field filter', icon('search'), this.#input, this.#tally, h('kbd', {}, 'F')),
      this.#type, arrow('previous', 'Previous match (Shift Enter)'), arrow('next', 'Next match (Enter)'));
  }

  /** Drops the matches, which are of another pattern or of other bytes. */
  forget() {
    this.#request.abort();
    this.#found = undefined;
    this.#bytes.highlight([]);
    fill(this.#tally);
    fill(this.remarks);
  }

  /** @type {(near: number, signal: AbortSignal) => Promise<Found>} */
  #load(near, signal) {
    fill(this.#tally, h('span', 'spinner'));
    return get('search', {...this.#source, layer: this.#bytes.layer, q: this.#input.value, as: this.#type.value, near}, signal);
  }

  /** Goes to the next match from the cursor, and from the last one round to the first. */
  async #step(/** @type {boolean} */ isBack) {
    if (!this.#input.value) return;
    this.#request.abort();
    this.#request = new AbortController();
    const {signal} = this.#request;
    const isFirst = !this.#found;
    // The first search also finds what lies at the cursor.
    const from = this.#bytes.cursor + (isFirst || isBack ? 0 : 1);
    try {
      let found = this.#found && covers(this.#found, from) ? this.#found : await this.#load(from, signal);
      let index = isBack ? found.matches.findLastIndex(({start}) => start < from) : found.matches.findIndex(({start}) => start >= from);
      if (index < 0) {
        if (isBack ? found.more : found.skipped > 0) found = await this.#load(isBack ? Number.MAX_SAFE_INTEGER : 0, signal);
        index = isBack ? found.matches.length - 1 : 0;
      }
      this.#show(found, index);
      if (found.matches.length > 0) this.#onMatch(found.matches[index], !isFirst);
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#tally);
      fill(this.remarks, notice('error', messageOf(error)));
    }
  }

  /** @type {(found: Found, index: number) => void} */
  #show(found, index) {
    const {matches, skipped, more, damage} = found;
    this.#found = found;
    this.#bytes.highlight(matches);
    fill(this.#tally, matches.length === 0 ? 'No match' : `${number(skipped + index + 1)} of ${number(skipped + matches.length)}${more ? '+' : ''}`);
    fill(this.remarks, damage.length > 0 && notice('warning', `Not searched: ${damage.join('\n')}`));
  }
}

/**
 * Tells whether the nearest matches on both sides of an offset are among those found.
 * @type {(found: Found, offset: number) => boolean}
 */
const covers = ({matches, skipped, more}, offset) =>
  (skipped === 0 || matches[0].start < offset) && (!more || offset <= matches[matches.length - 1].start);
