// A table of keys and values with an editor below it, which dialogue and properties both are.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {move} from '../lib/place.js';
import {empty, filterBox, notice, Status} from '../lib/widgets.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/**
 * @template Row
 * @typedef {object} Options
 * @property {'dialogue' | 'properties'} name
 * @property {{file: string, member?: string}} source
 * @property {number} rowHeight
 * @property {string[]} headings
 * @property {(row: Row) => Child[]} render
 * @property {(row: Row, status: Status) => HTMLElement} editor
 * @property {(total: number) => string} summary
 * @property {(dock: {show: (editor: HTMLElement) => void, status: Status}) => Child[]} tools
 * @property {string} none what to say of a table without rows
 */

/**
 * @template {{key: string, changed?: boolean}} Row
 * @param {Options<Row>} options
 * @param {AbortSignal} signal
 * @returns {import('../lib/slot.js').View}
 */
export function tableView(options, signal) {
  const status = new Status();
  const editor = h('div', 'editor');
  const damage = h('div');
  const summary = h('span', 'detail grow');
  /** @type {import('../lib/place.js').Place | undefined} */
  let shown;
  /** What the editor was made for, so that typing is not lost while that stays the same. */
  let editing = '';

  const focusEditor = () => {
    const field = editor.querySelector('textarea, input');
    if (field instanceof HTMLInputElement) field.select();
    if (field instanceof HTMLElement) field.focus();
  };
  function showEditor() {
    const row = list.selected;
    if (JSON.stringify(row ?? null) === editing) return;
    editing = JSON.stringify(row ?? null);
    const hadFocus = editor.contains(document.activeElement);
    fill(editor, row && options.editor(row, status));
    if (row) list.reveal(list.cursor); // the editor takes room from the list
    if (hadFocus) list.box.focus();
  }

  /** @type {List<Row>} */
  const list = new List({
    label: options.name, class: `table ${options.name}`, rowHeight: options.rowHeight, signal,
    load: (stretch, request) => get(options.name, {...options.source, filter: shown?.within, ...stretch}, request),
    render(row, element) {
      element.classList.toggle('changed', Boolean(row.changed));
      return options.render(row);
    },
    empty: () => empty(options.name, shown?.within ? 'Nothing matches' : options.none),
    onSelect: ({key}, byKey) => move({key}, byKey || shown?.key !== undefined),
    onOpen() {
      showEditor();
      focusEditor();
    },
    onLoad({total, notes = [], error}) {
      fill(summary, [options.summary(total), ...notes].join(' · '));
      fill(damage, error && notice('error', error));
    },
  });
  onChanges(() => list.reset(shown?.key, 'stay').then(showEditor), signal);

  const filter = filterBox('Filter', within => move({within}, true), signal);
  const tools = options.tools({
    status,
    show(form) {
      editing = '';
      status.clear();
      fill(editor, form);
      focusEditor();
    },
  });
  const headings = h('div', `headings ${options.name}`, ...options.headings.map(text => h('span', {}, text)));
  return {
    element: h('div', 'pane', h('div', 'bar', filter.element, summary, ...tools), damage, headings, list.element, h('div', 'dock', status.element, editor)),
    update(place) {
      const before = shown;
      shown = place;
      if (before?.key !== place.key) status.clear();
      if (before && before.within === place.within) {
        void list.select(place.key).then(showEditor);
      } else {
        filter.show(place.within);
        void list.reset(place.key).then(showEditor);
      }
    },
  };
}

/** @type {(submit: () => unknown, ...children: Child[]) => HTMLFormElement} */
export function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h('form', {onsubmit}, ...children);
}
