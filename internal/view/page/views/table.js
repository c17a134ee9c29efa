// The frame that the tree of values and the grid share: a filter above a list, and an editor below it.

import {fill, h} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {change} from '../lib/pending.js';
import {move} from '../lib/place.js';
import {takeEach} from '../lib/session.js';
import {chooseFiles, download, onDrop} from '../lib/transfer.js';
import {button, filterBox, notice, problemNotice, Status} from '../lib/widgets.js';
import {reviewStep} from './changes.js';

/**
 * A member, or a file without any.
 * @typedef {object} Part
 * @property {{file: string, member?: string}} source
 * @property {boolean} isReadOnly
 * @property {boolean} isPicture
 * @property {boolean} hasValues
 * @property {boolean} isDialogue
 * @property {{name: string, path: string}[]} layouts
 * @property {string} holds
 * @property {string[]} forms
 */

/**
 * The button that takes rows from a file, which can also be dropped on it.
 * @type {(source: Part['source'], status: Status) => HTMLElement}
 */
export function importButton(source, status) {
  const take = (/** @type {File[]} */ files) => takeEach(status, files, async (file, allowed) => {
    const {changed, id, rows, notes} = await change('import', {...source, ...allowed, name: file.name}, file);
    if (!changed) return {text: `${file.name} has no value that differs.`, notes};
    return {text: `${file.name} changed ${count(rows, 'value')}.`, notes, action: button(undefined, 'Review', () => reviewStep(source.file, id), {id: 'review'})};
  });
  const element = button('upload', 'Import', () => chooseFiles(take, true), {id: 'import', title: 'Take values from CSV, JSON Lines, XML or HSON'});
  onDrop(element, 'Drop to import these values', take);
  return element;
}

/** @type {(part: Part, signal: AbortSignal) => {status: Status, report: (summary: string, rows: import('../lib/list.js').Rows<unknown>) => void, showFilter: (text?: string) => void, around: (middle: HTMLElement[], editor: HTMLElement, ...tools: import('../lib/dom.js').Child[]) => HTMLElement}} */
export function tableFrame(part, signal) {
  const {source} = part;
  const status = new Status();
  const problems = h('div', 'status');
  const summary = h('span', 'detail grow');
  const filter = filterBox('Filter', within => move({within}, true), signal);
  /** @type {(form: string | undefined, label: string) => HTMLElement} */
  const save = (form, label) =>
    button('download', label, () => status.run('Writing the values…', () => download('export', {...source, form})), {id: label.toLowerCase(), title: 'Download the values, to change them in another program'});
  return {
    status,
    showFilter: filter.show,
    report(text, {error, warnings = []}) {
      fill(summary, text);
      fill(problems, error && notice('error', error), ...warnings.map(warning => problemNotice('warning', warning)));
    },
    around: (middle, editor, ...tools) => h('div', 'pane',
      h('div', 'bar tools', filter.element, summary, ...tools, save(undefined, 'CSV'), ...part.forms.map(form => save(form, form.toUpperCase())), !part.isReadOnly && importButton(source, status)),
      problems, ...middle, h('div', 'dock', status.element, editor)),
  };
}

/** @type {(submit: () => unknown, ...children: import('../lib/dom.js').Child[]) => HTMLFormElement} */
export function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h('form', {onsubmit}, ...children);
}
