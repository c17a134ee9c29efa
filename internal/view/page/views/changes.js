// The pending changes, file by file.

import {fill, h, icon} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {changes, onChanges, save, undo} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {button, difference, empty, fullName, notice, Status} from '../lib/widgets.js';

/** @typedef {import('../lib/pending.js').Change} Change */

/** @type {(change: Change, status: Status) => HTMLElement} */
function changeRow(change, status) {
  const {id, file, member, kind, where, more} = change;
  const [before, after] = difference(change.old ?? '', change.new ?? '');
  const symbol = kind === 'picture' || kind === 'dialogue' || kind === 'properties' ? kind : 'file';
  return h('li', 'change', icon(symbol),
    h('div', {},
      h('a', {href: href({file, member, show: kind, key: where})}, member && fullName(member), where && h('span', 'key', where)),
      change.old !== null && h('p', {class: 'old', dir: 'auto'}, ...before),
      change.new === null ? h('p', 'new absent', 'removed') : h('p', {class: 'new', dir: 'auto'}, ...after),
      more > 0 && h('p', 'detail', `and ${count(more, 'more value')}`),
      ...change.notes.map(note => notice('warning', note))),
    button('undo', 'Undo', () => status.run('Undoing…', () => undo(file, id)), {class: 'button undo'}));
}

/** @type {(file: string, own: Change[]) => HTMLElement} */
function fileCard(file, own) {
  const status = new Status();
  const undoAll = () => (own.length === 1 || confirm(`Undo all ${own.length} changes to ${file}?`)) && status.run('Undoing…', () => undo(file));
  return h('section', 'card',
    h('div', 'bar',
      h('h2', {}, h('a', {href: href({file})}, fullName(file))), h('span', 'detail grow', count(own.length, 'change')),
      button(undefined, 'Undo all', undoAll, {class: 'button plain'}),
      button('download', 'Save', () => status.run('Saving…', () => save(file)), {class: 'button primary save'})),
    status.element,
    h('ul', {}, ...own.map(change => changeRow(change, status))));
}

/** @type {(signal: AbortSignal) => import('../lib/slot.js').View} */
export function changesView(signal) {
  const element = h('div', {class: 'changes', tabindex: -1});
  function show() {
    const hadFocus = element.contains(document.activeElement);
    const files = [...new Set(changes.map(change => change.file))];
    fill(element, files.length === 0
      ? empty('edit', 'No changes yet', h('p', {}, 'Edit a line or a property, or drop a picture or a file on a member. Each change is listed here, and can be undone.'))
      : h('div', {},
        h('h1', {}, 'Changes'),
        h('p', 'lead', 'Save downloads a changed copy. The file itself stays as it is.'),
        ...files.map(file => fileCard(file, changes.filter(change => change.file === file)))));
    if (hadFocus) element.focus();
  }
  show();
  onChanges(show, signal);
  return {element};
}
