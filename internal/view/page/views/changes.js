// The changes, file by file: those that are pending, and those that were saved in the mod.

import {get, post} from '../lib/api.js';
import {showDialog} from '../lib/dialog.js';
import {fill, h, icon} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {List} from '../lib/list.js';
import {changes, countSteps, downloadChanged, inTurn, onChanges, undo} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {session} from '../lib/session.js';
import {button, difference, empty, filterBox, fullName, iconButton, notice, Status} from '../lib/widgets.js';

/** @typedef {import('../lib/pending.js').Step} Step */
/** @typedef {import('../lib/pending.js').FileChanges} FileChanges */

/**
 * Lists the rows of a step, each of which can be undone alone.
 * @type {(file: string, id: number) => void}
 */
export function reviewStep(file, id) {
  const life = new AbortController();
  const status = new Status();
  const total = h('span', 'detail');
  let filter = '';
  /** @param {import('../lib/pending.js').Edit} row */
  const undoRow = row => status.isBusy || status.run('Undoing…', async () => {
    await undo(file, id, row.key);
    await list.reset(undefined, 'stay'); // until then, the rows have their old numbers
    return {};
  });
  /** @type {List<import('../lib/pending.js').Edit>} */
  const list = new List({
    label: 'Rows', class: 'table review', rowHeight: 32, signal: life.signal,
    load: (stretch, signal) => get('step', {file, id, filter, ...stretch}, signal),
    render(row) {
      const sides = difference(row.old ?? '', row.new ?? '', 16);
      return [
        h('span', {class: 'key', title: `${row.member} ${row.where}`}, legible(row.where)),
        ...[row.old, row.new].map((value, i) => h('span', {class: 'value', title: value ?? ''}, ...(value === null ? [h('span', 'absent', 'absent')] : sides[i]))),
        iconButton('undo', 'Undo this row', () => undoRow(row)),
      ];
    },
    empty: () => empty('check', filter ? 'Nothing matches' : 'No rows are left'),
    onOpen: undoRow,
    onLoad: rows => fill(total, count(rows.total, 'row')),
  });
  const box = filterBox('Filter rows', text => {
    filter = text;
    void list.reset();
  });
  const headings = h('div', 'headings review', ...['Where', 'Before', 'After', ''].map(text => h('span', {}, text)));
  const dialog = showDialog('Review', h('div', 'pane picker', h('div', 'bar', box.element, total), status.element, headings, list.element));
  dialog.classList.add('wide');
  dialog.addEventListener('close', () => life.abort());
  void list.reset();
}

/** @param {Step} step */
function whatOf({op, from, old, new: now}) {
  const deeds = {paint: `Picture from ${from}`, replace: `Replaced with ${from}`, remove: 'Removed', copy: from ? `Copied from ${from}` : `Duplicated as ${now}`, new: 'Added'};
  if (op in deeds) return [h('p', 'detail', deeds[/** @type {keyof deeds} */ (op)])];
  const [before, after] = difference(old ?? '', now ?? '');
  return [old !== null && h('p', {class: 'old', dir: 'auto'}, ...before), now === null ? h('p', 'new absent', 'removed') : h('p', {class: 'new', dir: 'auto'}, ...after)];
}

/** @type {(file: string, step: Step, status?: Status) => HTMLElement} without a status, the step has been saved */
function stepRow(file, step, status) {
  const {id, op, member, where, rows} = step;
  const to = op === 'remove' ? {file} : {file, member, key: where};
  return h('li', status ? 'change' : 'change saved', icon(op === 'paint' ? 'picture' : step.import ? 'upload' : where ? 'properties' : 'file'),
    h('div', {},
      h('a', {href: href(to)}, member && fullName(member), where && h('span', 'key', legible(where)), !member && !where && fullName(file)),
      ...whatOf(step),
      (rows > 1 || step.import) && h('p', 'detail', [rows > 1 && `and ${count(rows - 1, 'more value')}`, step.import && `from ${step.import}`].filter(Boolean).join(', ')),
      step.notes.length > 0 && h('p', 'detail notes', step.notes.join('\n')),
      ...step.warnings.map(warning => notice('warning', warning))),
    status && rows > 1 && button('list', 'Review', () => reviewStep(file, id), {class: 'button review'}),
    status ? button('undo', 'Undo', () => status.run('Undoing…', () => undo(file, id)), {class: 'button undo'}) : h('span', 'tag added', 'saved'));
}

/**
 * What the user can do about changes to a file that has since been rewritten.
 * @type {(file: string, status: Status) => HTMLElement}
 */
export const staleNotice = (file, status) => notice('warning', 'The file is no longer as it was when its pending changes were made, so they are set aside. It may have them already.',
  h('div', 'ways',
    button(undefined, 'Discard them', () => status.run('Discarding…', () => undo(file)), {id: 'discard'}),
    button(undefined, 'Make them again', () => status.run('Making the changes…', () => inTurn(() => post('reapply', {file}))), {id: 'reapply'})));

/** @type {(file: string, status: Status) => unknown} */
const showCommand = (file, status) => status.run('Spelling the command…', async () => {
  const {command} = await get('command', {file});
  showDialog('The same in a terminal', h('pre', 'command', command),
    h('div', 'bar', h('span', 'detail grow', 'A file that came through the browser goes by its name alone.'), button('copy', 'Copy', () => navigator.clipboard.writeText(command))));
  return {};
});

/** The page shows a file's latest steps, and the others on request. */
const mostSteps = 50;

/** @type {(own: FileChanges, status: Status) => HTMLElement} */
function fileCard({file, steps, saved, isDownloaded, isStale}, status) {
  const rows = [...saved.map(step => () => stepRow(file, step)), ...steps.map(step => () => stepRow(file, step, status))];
  const showAll = () => fill(list, ...rows.map(row => row()));
  /** @type {HTMLElement} */
  const list = h('ul', {},
    rows.length > mostSteps && h('li', 'change', button(undefined, `Show ${rows.length - mostSteps} earlier`, showAll, {class: 'button plain'})),
    ...rows.slice(-mostSteps).map(row => row()));
  const isPending = steps.length > 0;
  return h('section', 'card',
    h('div', 'bar',
      h('h2', {}, h('a', {href: href({file})}, fullName(file))),
      h('span', 'detail grow', isPending ? count(steps.length, 'change') + (isDownloaded ? ', downloaded' : '') : 'saved'),
      isPending && !isStale && h('a', {class: 'button plain', href: href({view: 'compare', a: file, pending: 1})}, 'Compare'),
      isPending && button(undefined, 'Command', () => showCommand(file, status), {class: 'button plain command-button', title: 'The command that makes the same changes'}),
      isPending && button(undefined, 'Undo all', () => status.run('Undoing…', () => undo(file)), {class: 'button plain'}),
      isPending && !isStale && button('download', 'Download', () => status.run('Writing the file…', () => downloadChanged(file)), {class: 'button save'})),
    isStale && staleNotice(file, status),
    status.element,
    list);
}

/** @type {(signal: AbortSignal) => import('../lib/slot.js').View} */
export function changesView(signal) {
  const element = h('div', {class: 'changes', tabindex: -1});
  /** @type {Map<string, Status>} */
  const statuses = new Map();
  const statusOf = (/** @type {string} */ file) => statuses.get(file) ?? statuses.set(file, new Status()).get(file) ?? new Status();
  function show() {
    const hadFocus = element.contains(document.activeElement);
    const mod = session.mod?.name ?? 'a mod';
    fill(element, changes.files.length === 0
      ? empty('edit', 'No changes yet', h('p', {}, 'Edit a line or a value, or replace a picture or a member. Each change is listed here, and can be undone.'))
      : h('div', {},
        h('h1', {}, 'Changes'),
        h('p', 'lead', countSteps() > 0 ? `Save mod writes them all into ${mod}. Until then they are kept, even if kdump ends.` : `All are saved in ${mod}.`),
        ...changes.files.map(own => fileCard(own, statusOf(own.file)))));
    if (hadFocus) element.focus();
  }
  show();
  onChanges(show, signal);
  return {element};
}
