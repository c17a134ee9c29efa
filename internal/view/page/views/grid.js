// A table of rows and columns, as a spreadsheet shows it.

import {get} from '../lib/api.js';
import {askFor} from '../lib/dialog.js';
import {fill, h} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {List} from '../lib/list.js';
import {change, onChanges} from '../lib/pending.js';
import {move} from '../lib/place.js';
import {button, empty} from '../lib/widgets.js';
import {Editor} from './editor.js';
import {tableFrame} from './table.js';

/** @typedef {{key: string, label: string, cells: {key: string, value: string | null, changed?: boolean}[]}} GridRow */

/** The column of the rows' labels. */
const labelColumn = -1;

/** @type {(part: import('./table.js').Part, under: string, signal: AbortSignal) => import('../lib/slot.js').View} */
export function gridView(part, under, signal) {
  const frame = tableFrame(part, signal);
  const editor = new Editor(part, frame.status, signal);
  const head = h('div', 'headings grid');
  let columns = 0;
  let rowsKey = '';
  /** @type {import('../lib/place.js').Place | undefined} */
  let shown;
  const column = () => Math.min(Number(shown?.column ?? labelColumn), columns - 1);

  function showCell() {
    const row = list.selected;
    const cell = row?.cells[column()];
    list.box.querySelector('.current')?.classList.remove('current');
    const element = list.box.querySelector(`[aria-selected="true"] > :nth-child(${column() + 2})`);
    element?.classList.add('current');
    const common = {depth: 0, label: '', type: ''};
    editor.show(row && (cell
      ? {...common, key: cell.key, value: cell.value ?? '', in: 'fields', isAbsent: cell.value === null}
      : {...common, key: row.key, value: '', in: 'keys', holds: 'fields'}), list.box);
    if (element instanceof HTMLElement) {
      sheet.scrollLeft = Math.max(Math.min(sheet.scrollLeft, element.offsetLeft), element.offsetLeft + element.offsetWidth - sheet.clientWidth);
    }
  }

  /** @type {List<GridRow>} */
  const list = new List({
    label: 'Rows', class: 'table grid', rowHeight: 26, signal,
    async load(stretch, request) {
      const page = await get('grid', {...part.source, under, filter: shown?.within, ...stretch}, request);
      ({rowsKey, columns: {length: columns}} = page);
      fill(head, h('span', {}, 'Row'), ...page.columns.map((/** @type {string} */ name) => h('span', {title: name}, legible(name))));
      sheet.style.setProperty('--count', String(columns));
      return page;
    },
    render(row) {
      /** @type {(i: number, kind: string, text: string) => HTMLElement} */
      const cell = (i, kind, text) => h('span', {
        class: row.key === shown?.row && i === column() ? `${kind} current` : kind, title: text, 'data-column': i,
        onclick: () => move({row: row.key, column: i}, true),
      }, legible(text));
      return [cell(labelColumn, 'key', row.label), ...row.cells.map(({value, changed}, i) => cell(i, `${changed ? 'changed ' : ''}${/^-?\d/.test(value ?? '') ? 'number' : ''}`, value ?? ''))];
    },
    empty: () => empty('grid', shown?.within ? 'Nothing matches' : 'The table has no rows'),
    onSelect: ({key}) => move({row: key}, true),
    onOpen() {
      showCell();
      editor.focus();
    },
    onLoad: rows => frame.report(count(rows.total, 'row'), rows),
  });
  list.box.addEventListener('keydown', event => {
    const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    move({column: Math.max(column() + step, labelColumn)}, true);
  });
  onChanges(() => list.reset(shown?.row, 'stay').then(showCell), signal);

  const sheet = h('div', 'sheet', h('div', 'pane', head, list.element));
  const addRow = () => askFor('Add a row', 'Add', [{label: 'Its label'}], async ([name], allowed) => {
    const {to} = await change('set', {...part.source, ...allowed, key: rowsKey, name: name.trim()}, '{}');
    move({row: to?.key, column: 0, within: undefined}, true);
  });
  return {
    element: frame.around([sheet], editor.element, !part.isReadOnly && button('plus', 'Add a row', addRow, {id: 'add'})),
    update(place) {
      const isSameList = shown && shown.within === place.within;
      shown = place;
      if (!isSameList) frame.showFilter(place.within);
      void (isSameList ? list.select(place.row) : list.reset(place.row)).then(showCell);
    },
  };
}
