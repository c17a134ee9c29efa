// The ways to add a member or an export to a file.

import {get} from '../lib/api.js';
import {askFor, showDialog} from '../lib/dialog.js';
import {h} from '../lib/dom.js';
import {baseName} from '../lib/format.js';
import {List} from '../lib/list.js';
import {change} from '../lib/pending.js';
import {takeEach} from '../lib/session.js';
import {chooseFiles} from '../lib/transfer.js';
import {button, empty, filterBox, fullName} from '../lib/widgets.js';
import {pickFile} from './files.js';
import {goToMember} from './member.js';

/** @type {(from: string, take: (member: string) => void) => void} */
function pickMember(from, take) {
  const life = new AbortController();
  let filter = '';
  const choose = (/** @type {import('./members.js').MemberRow} */ row) => {
    dialog.close();
    take(row.key);
  };
  /** @type {List<import('./members.js').MemberRow>} */
  const list = new List({
    label: 'Members', class: 'members', rowHeight: 30, signal: life.signal,
    load: (stretch, signal) => get('members', {file: from, filter, ...stretch}, signal),
    render: row => [fullName(row.key)],
    empty: () => empty('list', 'Nothing matches'),
    onSelect: (row, byKey) => byKey || choose(row),
    onOpen: choose,
  });
  const box = filterBox('Filter', text => {
    filter = text;
    void list.reset();
  });
  const dialog = showDialog(`Copy from ${baseName(from)}`, h('div', 'pane picker', h('div', 'bar', box.element), list.element));
  dialog.addEventListener('close', () => life.abort());
  dialog.querySelector('input')?.focus();
  void list.reset();
}

/** @type {(archive: import('./file.js').Archive, status: import('../lib/widgets.js').Status) => void} */
export function addMember({name: file, isPackage}, status) {
  const fromDisk = () => chooseFiles(files => takeEach(status, files, async (one, allowed) => {
    const {notes} = await change('replace', {file, ...allowed, name: one.name}, one);
    return {text: `Added ${one.name}.`, notes};
  }), true);
  const create = () => askFor('New export', 'Add', [{label: 'Path', hint: 'such as Package.Name'}, {label: 'Class'}],
    async ([name, type], allowed) => goToMember(file, await change('create', {file, ...allowed, name: name.trim(), class: type.trim()})));
  /** @type {(from: string, what?: string) => void} */
  const copy = (from, what) => askFor(`Copy ${baseName(what ?? from)}`, 'Copy', [{label: 'Its name here', isOptional: true, hint: 'left empty, it keeps its name'}],
    async ([name], allowed) => goToMember(file, await change('borrow', {file, ...allowed, from, what, name: name.trim()})));
  const borrow = () => pickFile('Copy from which file?', from => status.run('Opening…', async () => {
    if ((await get('file', {file: from})).hasMembers) pickMember(from, what => copy(from, what));
    else copy(from);
    return {};
  }));
  /** @type {(name: import('../lib/dom.js').IconName, label: string, id: string, work: () => void) => HTMLElement} */
  const option = (name, label, id, work) => button(name, label, () => {
    dialog.close();
    work();
  }, {id});
  const dialog = showDialog(isPackage ? 'Add an export' : 'Add a member', h('div', 'options',
    option('copy', isPackage ? 'Copy one from another package, with what it needs' : 'Copy one from another archive', 'borrow', borrow),
    isPackage ? option('plus', 'Make a new one of a class', 'create', create) : option('upload', 'Take files from disk', 'from-disk', fromDisk)));
}
