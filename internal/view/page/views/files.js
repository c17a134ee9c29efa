// The tree of files: at the side of the page, and in the dialog that picks one.

import {get} from '../lib/api.js';
import {showDialog} from '../lib/dialog.js';
import {fill, h, icon} from '../lib/dom.js';
import {foldByKeys, Folding, twisty} from '../lib/folding.js';
import {count, legible, number, size} from '../lib/format.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {go, here} from '../lib/place.js';
import {changeSession, openFiles, session, sessionEvents} from '../lib/session.js';
import {focusFirstList} from '../lib/slot.js';
import {chooseFiles} from '../lib/transfer.js';
import {breakable, button, empty, filterBox, iconButton, notice, pageStatus} from '../lib/widgets.js';
import {chooseFolder} from './folders.js';

/**
 * A folder has `files`, and its key ends in a slash.
 * @typedef {{key: string, label: string, depth: number, files: number, isOpen?: boolean, size: number, broken?: boolean, changed?: boolean, saved?: boolean}} FileRow
 */

/** @param {string} name */
export const closeFile = name => pageStatus.run('Closing…', async allowed => {
  await changeSession('close', {file: name, ...allowed});
  if (here().file === name || name.endsWith('/') && here().file?.startsWith(name)) go({});
  return {};
});

/**
 * @param {Pick<import('../lib/list.js').Options<FileRow>, 'onSelect' | 'onOpen' | 'onLoad' | 'signal'>} options which hear only of files
 * @param {(row: FileRow) => import('../lib/dom.js').Child} action
 */
function fileTree({onSelect, onOpen, ...options}, action) {
  let filter = '';
  const folding = new Folding(key => [...key.matchAll(/\//g)].map(slash => key.slice(0, slash.index + 1)));
  const toggle = (/** @type {FileRow} */ row) => {
    folding.toggle(row);
    void list.reset(row.key, 'stay');
  };
  /** @type {List<FileRow>} */
  const list = new List({
    label: 'Files', class: 'files', role: 'tree', rowHeight: 32,
    load: (stretch, signal) => get('files', {filter, ...folding.query, ...stretch}, signal),
    render(row, element) {
      element.title = `${legible(row.key)}\n${row.files ? count(row.files, 'file') : size(row.size)}`;
      const state = row.broken && 'unreadable' || row.changed && 'changed' || row.saved && 'saved';
      return [
        twisty(row, element, row.files > 0 && (() => toggle(row))),
        h('span', `label${row.files ? ' is-folder' : ''}${row.label.length > 32 ? ' long' : ''}`, ...breakable(row.label)),
        state && h('span', {class: `dot ${state}`, role: 'img', title: state, 'aria-label': state}),
        action(row),
      ];
    },
    empty: () => empty('file', filter ? 'No file matches' : 'No files yet'),
    onSelect: (row, byKey) => (row.files ? byKey || toggle(row) : onSelect?.(row, byKey)),
    onOpen: row => (row.files ? toggle(row) : onOpen?.(row)),
    ...options,
  });
  foldByKeys(list, row => row.files && toggle(row));
  const box = filterBox('Filter files', text => {
    filter = text;
    void list.reset(here().file);
  });
  return {list, folding, bar: h('div', 'bar', box.element)};
}

/** @type {(element: HTMLButtonElement) => HTMLElement} */
function inRow(element) {
  element.tabIndex = -1;
  element.addEventListener('click', event => event.stopPropagation());
  return element;
}

/** @returns {import('../lib/slot.js').View} */
export function sidebar() {
  const foot = h('div', 'foot');
  const {list, folding, bar} = fileTree({
    onSelect({key}, byKey) {
      const {view, file} = here();
      if (key !== file) go({file: key, view: file && view}, byKey); // the tab stays, to look at one file after another
    },
    onOpen: () => focusFirstList(document.querySelector('main') ?? document),
    onLoad({size: total = 0, notes = []}) {
      const explain = () => showDialog('Not listed', h('div', 'notices', ...notes.map(note => notice('warning', note))));
      fill(foot,
        h('span', 'grow', total >= session.files ? count(total, 'file') : `${number(total)} of ${number(session.files)}`),
        notes.length > 0 && button('alert', 'Not listed', explain, {class: 'button plain warning', title: 'What was passed over, and why'}));
    },
  }, row => inRow(iconButton('close', `Close ${row.label}`, () => closeFile(row.key))));
  bar.append(iconButton('file', 'Open files', () => chooseFiles(openFiles, true)), iconButton('folder', 'Open a folder', () => chooseFolder('open')));
  const reload = () => list.reset(here().file, 'stay');
  onChanges(reload);
  sessionEvents.addEventListener('change', reload);
  /** @type {string | undefined} */
  let shown = here().file;
  folding.reveal(shown ?? '');
  void list.reset(shown);
  return {
    element: h('aside', 'pane sidebar', bar, list.element, foot),
    update({file}) {
      if (file === shown) return;
      shown = file;
      void (file && folding.reveal(file) ? list.reset(file, 'reveal') : list.select(file));
    },
  };
}

/** @type {(title: string, take: (name: string) => void, takesFolders?: boolean) => void} */
export function pickFile(title, take, takesFolders = false) {
  const life = new AbortController();
  const choose = (/** @type {string} */ name) => {
    dialog.close();
    take(name);
  };
  const {list, bar} = fileTree({signal: life.signal, onOpen: row => choose(row.key), onSelect: (row, byKey) => byKey || choose(row.key)},
    row => takesFolders && row.files > 0 && inRow(h('button', {class: 'button take', onclick: () => choose(row.key)}, icon('check'), 'This folder')));
  const dialog = showDialog(title, h('div', 'pane picker', bar, list.element, h('div', 'foot', h('span', 'grow', 'Not in the list?'),
    button('file', 'A file from disk…', () => chooseFiles(files => openFiles(files, choose), true), {class: 'button plain'}),
    takesFolders && button('folder', 'A folder…', () => chooseFolder('open', name => name && choose(name)), {class: 'button plain'}))));
  dialog.addEventListener('close', () => life.abort());
  bar.querySelector('input')?.focus();
  void list.reset();
}
