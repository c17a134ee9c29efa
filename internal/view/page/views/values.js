// The values of any kind of content, as one tree.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {foldByKeys, Folding, twisty} from '../lib/folding.js';
import {count, legible, number} from '../lib/format.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {here, move} from '../lib/place.js';
import {breakable, button, empty, fullName, rowLink} from '../lib/widgets.js';
import {addTo, Editor} from './editor.js';
import {tableFrame} from './table.js';

/** @typedef {import('./editor.js').Value} Value */
/** @typedef {import('./table.js').Part} Part */

/**
 * Sets control sequences and tags apart from the words.
 * @param {string} text
 */
const spoken = text => text.slice(0, 600).split(/(\{[^{}]*\}|<[^<>]*>|\r?\n)/).map((part, i) =>
  (i % 2 === 0 ? part : h('span', 'control', part.endsWith('\n') ? '↵ ' : part)));

/** @type {(row: Value, part: Part) => HTMLElement} */
function valueOf(row, part) {
  const text = legible(row.value.slice(0, 300));
  if (row.holds) return h('span', 'value', h('span', 'summary', text));
  if (row.isText && part.isDialogue) return row.value ? h('span', {class: 'line', dir: 'auto'}, ...spoken(row.value)) : h('span', 'absent', 'empty');
  const note = row.note && h('q', {title: row.note}, row.note);
  if (row.link) {
    const link = rowLink({file: part.source.file, view: here().view, ...row.link}, fullName(text, '.'));
    link.addEventListener('click', () => move({key: row.key}, true)); // so that Back returns to this row
    return h('span', 'value', link, note);
  }
  const tone = row.isText ? 'text' : row.isRaw || text === 'None' ? 'absent' : /^-?\d/.test(text) ? 'number' : '';
  return h('span', 'value', h('span', tone, text), note);
}

/**
 * @param {Part} part
 * @param {AbortSignal} signal
 * @param {string} [listing] the path of lines that are to be shown alone
 * @returns {import('../lib/slot.js').View}
 */
export function valuesView(part, signal, listing) {
  const frame = tableFrame(part, signal);
  const editor = new Editor(part, frame.status, signal);
  const folding = new Folding(key => [...key.matchAll(/[.[@]/g)].map(mark => key.slice(0, mark.index)));
  const style = listing !== undefined ? 'listing' : part.isDialogue ? 'dialogue' : 'values';
  /** @type {import('../lib/place.js').Place | undefined} */
  let shown;

  function showEditor() {
    const before = editor.element.firstChild;
    editor.show(list.selected, list.box);
    if (list.selected && before !== editor.element.firstChild) list.reveal(list.cursor); // the editor takes room from the list
  }
  const toggle = (/** @type {Value} */ row) => {
    if (!row.parts) return;
    folding.toggle(row);
    void list.reset(shown?.key, 'stay').then(showEditor);
  };

  /** @type {List<Value>} */
  const list = new List({
    label: 'Values', class: `table ${style}`, role: 'tree', rowHeight: {listing: 22, dialogue: 44, values: 26}[style], signal,
    load: (stretch, request) => get('values', {...part.source, under: listing, filter: shown?.within, ...folding.query, ...stretch}, request),
    render(row, element) {
      element.classList.toggle('changed', Boolean(row.changed));
      if (listing !== undefined) return [h('span', 'key', String(Number(/\d+(?=]$)/.exec(row.key)?.[0]) + 1)), h('code', {}, row.value.slice(0, 400))];
      const isNamed = row.in === 'keys' && row.holds && row.value && row.label.length > 24; // by an id that says nothing
      const label = isNamed ? row.value : row.label;
      const isFound = style === 'values' && shown?.within && row.depth === 0; // and so has its whole path
      return [
        h('span', {class: 'node', title: legible(row.key)}, twisty(row, element, Boolean(row.parts) && (() => toggle(row))),
          isFound ? fullName(label, '.') : h('span', 'key', ...breakable(label)), row.holds && row.holds !== 'fields' && h('span', 'count', number(row.parts ?? 0))),
        valueOf(isNamed ? {...row, value: row.label} : row, part),
        style === 'values' && h('span', {class: 'type', title: row.type}, row.type),
      ];
    },
    empty: () => empty('properties', shown?.within ? 'Nothing matches' : 'There are no values'),
    onSelect: ({key}, byKey) => move({key}, byKey || shown?.key !== undefined),
    onOpen(row) {
      toggle(row);
      showEditor();
      editor.focus();
    },
    onLoad: rows => frame.report(count(rows.total, style === 'values' ? 'row' : 'line'), rows),
  });
  foldByKeys(list, toggle);
  onChanges(() => list.reset(shown?.key, 'stay').then(showEditor), signal);

  const headings = {listing: [], dialogue: ['Key', 'Text'], values: ['Name', 'Value', 'Type']}[style];
  const head = h('div', {class: `headings ${style}`, hidden: headings.length === 0}, ...headings.map(text => h('span', {}, text)));
  const add = !part.isReadOnly && listing === undefined && button('plus', 'Add', () => addTo(part, '', part.holds), {id: 'add'});
  return {
    element: frame.around([head, list.element], editor.element, add),
    update(place) {
      const before = shown;
      const isSameList = before && before.within === place.within;
      shown = place;
      if (before?.key !== place.key) frame.status.clear();
      if (!isSameList) frame.showFilter(place.within);
      const isElsewhere = place.key !== undefined && list.selected?.key !== place.key && before?.key !== place.key;
      const hasOpened = isElsewhere && folding.reveal(place.key ?? '');
      void (!isSameList ? list.reset(place.key) : hasOpened ? list.reset(place.key, 'reveal') : list.select(place.key)).then(showEditor);
    },
  };
}
