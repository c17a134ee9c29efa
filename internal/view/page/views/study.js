// The tree beside the hex, each following the other, and below them what is known of the field.

import {get, messageOf, url} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {count, hex, parseOffset} from '../lib/format.js';
import {go, href} from '../lib/place.js';
import {startDownload} from '../lib/transfer.js';
import {divider, fullName, notice, Status} from '../lib/widgets.js';
import {Hex} from './hex.js';
import {form} from './table.js';
import {Tree} from './tree.js';

/**
 * @typedef {object} Field
 * @property {string} path
 * @property {string} kind
 * @property {string} type
 * @property {string} value
 * @property {string} doc
 * @property {string} layer
 * @property {number} start
 * @property {number} end
 * @property {{label: string, to: import('./tree.js').Target}[]} links
 * @property {string} error
 */

const legend = [['number', 'number'], ['text', 'text'], ['bytes', 'bytes'], ['payload', 'data'], ['gap', 'gap'], ['padding', 'padding']];

/** @type {(archive: import('./file.js').Archive, member: string | undefined, signal: AbortSignal) => import('../lib/slot.js').View} */
export function studyView(archive, member, signal) {
  const source = {file: archive.name, member};
  const base = {...source, view: 'study'};
  const tree = new Tree(source, signal, (field, byKey) => go({...base, field}, byKey));
  /** @type {Hex} */
  const bytes = new Hex(source, signal, (offset, end, byKey) => go({...base, layer: bytes.layer, offset, end: end > offset + 1 && end}, byKey));
  const inspector = h('div', {class: 'inspector', 'aria-live': 'polite'});
  let request = new AbortController();
  signal.addEventListener('abort', () => request.abort());

  const target = h('input', {
    type: 'text', id: 'goto', placeholder: 'Go to an offset or a field', title: 'Such as 0x40, root:0x40 or plain.exports.12',
    'aria-label': 'Go to an offset or a field', spellcheck: 'false', autocomplete: 'off',
  });
  function jump() {
    const [, layer, rest] = /^(?:(\w+):)?(.*)$/.exec(target.value.trim()) ?? [];
    // Bare digits with a letter among them can only be hex.
    const offset = parseOffset(/^\d[\da-f]*$/i.test(rest) && /[a-f]/i.test(rest) ? `0x${rest}` : rest);
    go(Number.isNaN(offset) ? {...base, field: target.value.trim()} : {...base, layer: layer ?? bytes.layer, offset});
  }

  // The tree has them too, but the fields of one layer push the next out of view.
  /** @type {HTMLSelectElement} */
  const layers = h('select', {'aria-label': 'Layer', title: 'Layer', name: 'layer', hidden: true, onchange: () => go({...base, layer: layers.value})});
  async function listLayers() {
    /** @type {{rows: import('./tree.js').NodeRow[]}} */
    const {rows} = await get('tree', {...source, count: 512}, signal);
    fill(layers, ...rows.map(({key}) => h('option', {value: key}, `Layer: ${key}`)));
    layers.value = bytes.layer;
    layers.hidden = rows.length < 2;
  }
  if (!member) listLayers().catch(() => {}); // the tree tells why

  /** @param {import('../lib/place.js').Place} place */
  async function update(place) {
    request.abort();
    request = new AbortController();
    const own = request.signal;
    const offset = place.offset === undefined ? undefined : parseOffset(place.offset) || 0;
    inspector.setAttribute('aria-busy', 'true');
    try {
      /** @type {Field} */
      const field = await get('field', {...source, field: place.field ?? place.layer, layer: place.layer, offset}, own);
      const isLayer = field.path === field.layer;
      const range = offset !== undefined && place.end ? {start: offset, end: parseOffset(place.end) || 0} : undefined;
      const {start, end} = range ?? field;
      bytes.show(field.layer, start, isLayer ? start : end, offset);
      layers.value = field.layer;
      if (field.path) tree.reveal(field.path, !place.field && isLayer);
      else tree.deselect(field.layer);
      fill(inspector, ...describe(source, field, range));
    } catch (error) {
      if (own.aborted) return;
      if (!bytes.layer) {
        bytes.show(member ? 'member' : 'file', 0, 0);
        tree.deselect(bytes.layer);
      }
      fill(inspector, notice('error', messageOf(error)));
    }
    inspector.setAttribute('aria-busy', 'false');
  }

  const left = h('div', 'pane fields', tree.element);
  const element = h('div', 'pane study',
    h('div', 'bar',
      member && h('nav', {class: 'crumbs', 'aria-label': 'Inside'},
        h('a', {href: href({file: archive.name, view: 'study'})}, 'File'), icon('chevron'),
        h('a', {href: href(source), title: 'Show its content'}, fullName(member))),
      layers,
      form(jump, h('label', 'field', icon('search'), target, h('kbd', {}, 'G'))),
      h('span', 'grow'),
      h('div', {class: 'legend', 'aria-hidden': 'true'}, ...legend.map(([kind, label]) => h('span', {'data-kind': kind}, label)))),
    h('div', 'columns', left, divider(left), bytes.element),
    inspector);
  return {element, update};
}

/**
 * Joins the lines of a spec's paragraphs, and sets its `code` apart.
 * @param {string} doc
 */
const prose = doc => doc.replace(/(?<!\n)\n(?!\n)/g, ' ').split('`').map((part, i) => (i % 2 === 0 ? part : h('code', {}, part)));

/** @type {(source: {file: string, member?: string}, field: Field, range?: {start: number, end: number}) => HTMLElement[]} */
function describe(source, field, range) {
  const {start, end} = range ?? field;
  const status = new Status();
  /** @type {(label: string, value: number) => HTMLInputElement} */
  const offsetField = (label, value) => h('input', {type: 'text', 'aria-label': label, value: hex(value), spellcheck: 'false'});
  const [from, to] = [offsetField('First byte', start), offsetField('End', end)];
  const saveRange = () => status.run('Reading…', async () => {
    const query = {...source, layer: field.layer, start: parseOffset(from.value), end: parseOffset(to.value)};
    if (Number.isNaN(query.start + query.end)) throw new Error('An offset is a number, such as 64 or 0x40.');
    await get('range', {...query, check: true});
    startDownload(url('range', query));
    return {};
  });
  const title = field.path || (field.kind === 'gap' ? 'A gap' : 'Padding');
  const about = h('div', 'about',
    h('div', 'bar', h('h2', {}, range ? `A range from ${title}` : title), field.type && h('span', 'tag', field.type)),
    field.error && notice('error', field.error),
    field.value && !range && h('p', {class: 'value', 'data-kind': field.kind}, field.value),
    field.doc && h('p', 'doc', ...prose(field.doc)),
    h('p', 'links', ...field.links.map(link => h('a', {href: href({file: source.file, view: 'study', ...link.to})}, link.label))));
  const bounds = end > start
    ? form(saveRange,
      h('p', 'detail', `${count(end - start, 'byte')} of ${field.layer}`),
      h('div', 'bar', from, h('span', 'detail', 'to'), to),
      h('button', {class: 'button', id: 'range'}, icon('download'), 'Save these bytes'))
    : h('p', 'detail', 'It has no bytes of its own.');
  return [about, h('div', 'bounds', bounds, status.element)];
}
