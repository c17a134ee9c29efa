// The tree beside the hex, each following the other, and below them what is known of the field and of the cursor.

import {get, messageOf} from '../lib/api.js';
import {fill, h, icon, isTextField} from '../lib/dom.js';
import {parseOffset} from '../lib/format.js';
import {onChanges} from '../lib/pending.js';
import {go, here, href} from '../lib/place.js';
import {divider, fullName, notice, Status} from '../lib/widgets.js';
import {CursorPanel} from './cursor.js';
import {Hex, revisionWatcher} from './hex.js';
import {LayerSearch} from './search.js';
import {form} from './table.js';
import {Tree} from './tree.js';

/**
 * @typedef {object} Field
 * @property {string} path
 * @property {string} kind
 * @property {string} type
 * @property {string} value
 * @property {string} doc
 * @property {string} origId
 * @property {string} number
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
  const watch = revisionWatcher(reload);
  const tree = new Tree(source, signal, (field, byKey) => go({...base, field}, byKey), watch);
  /** @type {Hex} */
  const bytes = new Hex(source, signal, (offset, end, byKey) => go({...base, layer: bytes.layer, offset, end: end > offset + 1 && end}, byKey), watch);
  const inspector = h('div', {class: 'inspector', 'aria-live': 'polite'});
  let request = new AbortController();
  signal.addEventListener('abort', () => request.abort());

  const panel = new CursorPanel(source, signal);
  const search = new LayerSearch(source, bytes, signal, ({start, end}, isSmallStep) => go({...base, layer: bytes.layer, offset: start, end}, isSmallStep));
  const status = new Status();

  const target = h('input', {
    type: 'text', id: 'goto', placeholder: 'Go to an offset or a field', 'aria-label': 'Go to an offset or a field', spellcheck: 'false', autocomplete: 'off',
    title: `An offset: 0x40, 00000040, 64, root:0x40, or +8 from the cursor
A range: 0x40..0x80 or 0x40+64
A field: file.magic${archive.isPackage ? '\nAn export or an import: #12 or #-3' : ''}`,
  });
  const jump = () => status.run('Looking…', async () => {
    const to = await get('goto', {...source, layer: bytes.layer, offset: bytes.cursor, to: target.value});
    if (!signal.aborted) go({file: archive.name, view: 'study', ...to});
    return {};
  });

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
  const showLayers = () => void (member || listLayers().catch(() => {})); // the tree tells why
  showLayers();

  /** @param {import('../lib/place.js').Place} place */
  async function update(place) {
    request.abort();
    request = new AbortController();
    const own = request.signal;
    const offset = place.offset === undefined ? undefined : parseOffset(place.offset) || 0;
    status.clear();
    inspector.setAttribute('aria-busy', 'true');
    try {
      /** @type {Field} */
      const field = await get('field', {...source, field: place.field ?? place.layer, layer: place.layer, offset}, own).then(watch);
      const isLayer = field.path === field.layer;
      const range = offset !== undefined && place.end ? {start: offset, end: parseOffset(place.end) || 0} : undefined;
      const {start, end} = range ?? field;
      if (field.layer !== bytes.layer) search.forget();
      bytes.show(field.layer, start, isLayer ? start : end, offset);
      panel.show(field.layer, bytes.cursor, {start, end});
      layers.value = field.layer;
      if (field.path) tree.reveal(field.path, !place.field && isLayer);
      else tree.deselect(field.layer);
      fill(inspector, ...describe(archive.name, field, Boolean(range)));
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

  function reload() {
    if (signal.aborted) return;
    showLayers();
    search.forget();
    tree.reload();
    bytes.reload();
    void update(here());
  }
  // Another program may have rewritten the file meanwhile. If so, the reply's revision tells.
  addEventListener('focus', () => bytes.reload(), {signal});
  onChanges(() => bytes.reload(), signal);

  const left = h('div', 'pane tree-pane', tree.element, inspector);
  const columns = h('div', 'columns', left, divider(left), h('div', 'pane', bytes.element, panel.element));
  columns.addEventListener('keydown', event => {
    const isCopy = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === 'c';
    if (!isCopy || isTextField(event.target) || String(getSelection())) return;
    event.preventDefault();
    panel.copy('hex');
  });
  const element = h('div', 'pane study',
    h('div', 'bar',
      member && h('nav', {class: 'crumbs', 'aria-label': 'Inside'},
        h('a', {href: href({file: archive.name, view: 'study'})}, 'File'), icon('chevron'),
        h('a', {href: href(source), title: 'Show its content'}, fullName(member))),
      layers,
      form(jump, h('label', 'field', icon('chevron'), target, h('kbd', {}, 'G'))),
      search.element,
      h('span', 'grow'),
      h('div', {class: 'legend', 'aria-hidden': 'true'}, ...legend.map(([kind, label]) => h('span', {'data-kind': kind}, label)))),
    status.element, search.remarks, columns);
  return {element, update};
}

/**
 * Joins the lines of a spec's paragraphs, and sets its `code` apart.
 * @param {string} doc
 */
const prose = doc => doc.replace(/(?<!\n)\n(?!\n)/g, ' ').split('`').map((part, i) => (i % 2 === 0 ? part : h('code', {}, part)));

/** @type {(file: string, field: Field, isRange: boolean) => import('../lib/dom.js').Child[]} */
function describe(file, field, isRange) {
  const title = field.path || (field.kind === 'gap' ? 'A gap' : 'Padding');
  return [
    h('div', 'bar', h('h2', {}, isRange ? `A range from ${title}` : title), ...[field.number, field.type].map(tag => tag && h('span', 'tag', tag))),
    field.error && notice('error', field.error),
    field.value && !isRange && h('p', {class: 'value', 'data-kind': field.kind}, field.value),
    field.links.length > 0 && h('p', 'links', ...field.links.map(link => h('a', {href: href({file, view: 'study', ...link.to})}, link.label))),
    field.origId && h('p', 'doc', 'Original name: ', h('code', {}, field.origId)),
    field.doc && h('p', 'doc', ...prose(field.doc)),
  ];
}
