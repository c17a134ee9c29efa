// The list of files: at the side of the page, and in the dialog that picks one.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, number, size} from '../lib/format.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {go, here} from '../lib/place.js';
import {session, sessionEvents} from '../lib/session.js';
import {focusFirstList} from '../lib/slot.js';
import {button, empty, filterBox, marks, notice, shortName} from '../lib/widgets.js';
import {showDialog} from './keys.js';

/** @typedef {{key: string, format: string, size: number, broken?: boolean, changed?: boolean}} FileRow */

/** @param {Pick<import('../lib/list.js').Options<FileRow>, 'onSelect' | 'onOpen' | 'onLoad' | 'signal'>} options */
function fileList(options) {
  let filter = '';
  /** @type {List<FileRow>} */
  const list = new List({
    label: 'Files', class: 'files entries', rowHeight: 44,
    load: (stretch, signal) => get('files', {filter, ...stretch}, signal),
    render(row, element) {
      const cut = row.key.lastIndexOf('/');
      element.title = row.key;
      return [
        shortName(row.key.slice(cut + 1)),
        h('span', 'detail', h('span', 'folder', h('bdi', {}, row.key.slice(0, cut + 1) || row.format.toUpperCase())), marks(row), h('span', 'size', size(row.size))),
      ];
    },
    empty: () => empty('file', filter ? 'No file matches' : 'No files yet'),
    ...options,
  });
  const box = filterBox('Filter files', text => {
    filter = text;
    void list.reset(here().file);
  });
  return {list, bar: h('div', 'bar', box.element)};
}

/** @returns {import('../lib/slot.js').View} */
export function sidebar() {
  const foot = h('div', 'foot');
  const {list, bar} = fileList({
    onSelect({key}, byKey) {
      const {view, file} = here();
      if (key !== file) go({file: key, view: file && view}, byKey); // the tab stays, to look at one file after another
    },
    onOpen: () => focusFirstList(document.querySelector('main') ?? document),
    onLoad({total, notes = []}) {
      const explain = () => showDialog('Not listed', h('div', 'notices', ...notes.map(note => notice('warning', note))));
      fill(foot,
        h('span', 'grow', total === session.files ? count(total, 'file') : `${number(total)} of ${number(session.files)}`),
        notes.length > 0 && button('alert', 'Not listed', explain, {class: 'button plain warning', title: 'What was passed over, and why'}));
    },
  });
  const reload = () => list.reset(here().file, 'stay');
  onChanges(reload);
  sessionEvents.addEventListener('change', () => list.reset());
  void list.reset(here().file);
  return {element: h('aside', 'pane sidebar', bar, list.element, foot), update: place => void list.select(place.file)};
}

/** @type {(title: string, take: (name: string) => void) => void} */
export function pickFile(title, take) {
  const life = new AbortController();
  const choose = (/** @type {FileRow} */ row) => {
    dialog.close();
    take(row.key);
  };
  const {list, bar} = fileList({signal: life.signal, onOpen: choose, onSelect: (row, byKey) => byKey || choose(row)});
  const dialog = showDialog(title, h('div', 'pane picker', bar, list.element));
  dialog.addEventListener('close', () => life.abort());
  bar.querySelector('input')?.focus();
  void list.reset();
}
