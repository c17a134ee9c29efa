// Below the hex: where the cursor is, what its bytes would be as each type, and what can be done with the selection.

import {get, messageOf, url} from '../lib/api.js';
import {fill, h, settled} from '../lib/dom.js';
import {count, hex, number} from '../lib/format.js';
import {href} from '../lib/place.js';
import {startDownload} from '../lib/transfer.js';
import {button, Status} from '../lib/widgets.js';

/** @typedef {import('./hex.js').Span} Span */
/** @typedef {{text: string, also?: string, to?: import('./tree.js').Target}} Value */

export class CursorPanel {
  #layer = '';
  #offset = 0;
  /** @type {Span} */
  #selection = {start: 0, end: 0};
  #position = h('span', 'position');
  #bounds = h('div', 'bar bounds');
  #readings = h('tbody');
  #base = h('input', {
    type: 'text', id: 'base', placeholder: '0', spellcheck: 'false', autocomplete: 'off', list: 'bases',
  });
  #status = new Status();
  #request = new AbortController();
  #source;

  /**
   * @param {import('./hex.js').Source} source
   * @param {AbortSignal} signal
   */
  constructor(source, signal) {
    this.#source = source;
    signal.addEventListener('abort', () => this.#request.abort());
    this.#base.addEventListener('input', settled(150, () => void this.#read(), signal));
    const hint = 'A number is a link if it could be an offset. It counts from an offset such as 0x40 or plain:0, from a field, or from “here”.';
    this.element = h('div', 'cursor-panel',
      this.#bounds,
      this.#status.element,
      h('div', 'bar', this.#position, h('span', 'grow'), h('label', {class: 'detail', title: hint}, 'Offsets count from', this.#base),
        h('datalist', {id: 'bases'}, h('option', {value: 'here'}))),
      h('table', {class: 'readings', 'aria-label': 'The bytes at the cursor'},
        h('thead', {}, h('tr', {}, h('td'), h('th', {}, 'Little-endian'), h('th', {}, 'Big-endian'))), this.#readings));
  }

  /** @type {(layer: string, offset: number, selection: Span) => void} */
  show(layer, offset, selection) {
    const {start, end} = selection;
    this.#layer = layer;
    this.#offset = offset;
    this.#selection = selection;
    this.#status.clear();
    fill(this.#position, h('span', 'detail', 'Cursor'), h('strong', {}, hex(offset)), h('span', 'detail', number(offset)));
    const disabled = end <= start;
    fill(this.#bounds,
      h('span', 'grow', ...(disabled ? [h('span', 'detail', 'No bytes of its own')] : [
        `${count(end - start, 'byte')} of ${layer} `, h('span', {class: 'key detail', title: 'The end is not part of it'}, `${hex(start)}..${hex(end)}`)])),
      button(undefined, 'Copy hex', () => this.copy('hex'), {id: 'copy', title: 'Ctrl C', disabled}),
      button(undefined, 'Copy text', () => this.copy('text'), {id: 'copy-text', disabled}),
      button('download', 'Save', () => this.#save(), {id: 'range', title: 'Save these bytes', disabled}));
    void this.#read();
  }

  /** @param {'hex' | 'text'} as */
  copy(as) {
    const query = this.#query();
    void this.#status.run('Copying…', async () => {
      const {text} = await get('copy', {...query, as});
      await navigator.clipboard.writeText(text).catch(() => {
        throw new Error('The browser does not let this page write to the clipboard.');
      });
      return {text: `Copied ${count(query.end - query.start, 'byte')} as ${as}.`};
    });
  }

  #save() {
    const query = this.#query();
    void this.#status.run('Reading…', async () => {
      await get('range', {...query, check: true});
      startDownload(url('range', query));
      return {};
    });
  }

  #query() {
    return {...this.#source, layer: this.#layer, start: this.#selection.start, end: this.#selection.end};
  }

  async #read() {
    this.#request.abort();
    this.#request = new AbortController();
    const {signal} = this.#request;
    this.#readings.setAttribute('aria-busy', 'true');
    try {
      /** @type {{readings: {type: string, values: Value[]}[], error: string}} */
      const {readings, error} = await get('readings', {...this.#source, layer: this.#layer, offset: this.#offset, base: this.#base.value}, signal);
      this.#base.setAttribute('aria-invalid', String(Boolean(error)));
      this.#base.title = error;
      fill(this.#readings, ...readings.map(({type, values}) =>
        h('tr', {'data-type': type}, h('th', {}, type), ...values.map(value => this.#cell(value, 3 - values.length)))));
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#readings, h('tr', {}, h('td', {colspan: 3}, messageOf(error))));
    }
    this.#readings.setAttribute('aria-busy', 'false');
  }

  /** @type {(value: Value, colspan: number) => HTMLElement} */
  #cell({text, also, to}, colspan) {
    const link = to && h('a', {href: href({file: this.#source.file, view: 'study', ...to}), title: 'Follow it as an offset'},
      `→ ${to.layer === this.#layer ? '' : `${to.layer}:`}${hex(to.offset ?? 0)}`);
    return h('td', {colspan, title: also ? `${text}, or ${also}` : text}, h('div', {}, h('bdi', {}, text), also && h('span', 'also', also), link));
  }
}
