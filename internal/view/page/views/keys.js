// The keys that work everywhere, and the list of all keys.

import {h, isTextField} from '../lib/dom.js';
import {changes, save, undo} from '../lib/pending.js';
import {go, here} from '../lib/place.js';
import {iconButton, pageStatus} from '../lib/widgets.js';

const keys = [
  ['/', 'Find in all files'],
  ['F', 'Filter the list'],
  ['G', 'Go to an offset or a field, in Study'],
  ['1 2 3 4', 'The tabs of a file'],
  ['[ ]', 'The list before, the list after'],
  ['↑ ↓ Home End', 'Move in a list, the tree or the bytes'],
  ['← →', 'Close or open a field'],
  ['Shift ← →', 'Select a range of bytes'],
  ['Enter', 'Open, edit, or follow a reference'],
  ['Esc', 'Back to the list'],
  ['Ctrl Z', 'Undo the last change'],
  ['Ctrl S', 'Save'],
  ['?', 'These keys'],
];

export function showKeys() {
  const rows = keys.flatMap(([combination, meaning]) =>
    [h('dt', {}, ...combination.split(' ').map(key => h('kbd', {}, key))), h('dd', {}, meaning)]);
  showDialog('Keys', h('dl', 'keys', ...rows));
}

/** @type {(title: string, content: HTMLElement) => HTMLDialogElement} */
export function showDialog(title, content) {
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', {'aria-label': title, closedby: 'any'},
    h('div', 'bar', h('h2', 'grow', title), iconButton('close', 'Close', () => dialog.close())), content);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const visible = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter(element => element instanceof HTMLElement).filter(element => element.offsetParent);

/** @param {number} step */
function focusList(step) {
  const lists = visible('.list');
  const now = lists.findIndex(list => list === document.activeElement);
  lists.at(now < 0 ? -1 : (now + step) % lists.length)?.focus();
}

function focusFilter() {
  const pane = document.activeElement?.closest('.pane');
  (pane && visible('.filter input', pane)[0] || visible('main .filter input')[0] || visible('.filter input')[0])?.focus();
}

function saveHere() {
  const {file} = here();
  if (file && changes.some(change => change.file === file)) void pageStatus.run('Saving…', () => save(file));
  else go({view: 'changes'});
}

function undoLast() {
  const last = changes.toSorted((a, b) => a.id - b.id).at(-1);
  if (!last) return;
  void pageStatus.run('Undoing…', async () => {
    await undo(last.file, last.id);
    return {text: `Undid the change to ${last.where || last.member}.`};
  });
}

/** @param {HTMLInputElement} search */
export function watchKeys(search) {
  /** @type {Record<string, () => unknown>} */
  const actions = {
    '/': () => search.select(),
    '?': showKeys,
    '[': () => focusList(-1),
    ']': () => focusList(1),
    'f': focusFilter,
    'g': () => visible('#goto')[0]?.focus(),
    'ctrl z': undoLast,
    'ctrl s': saveHere,
  };
  for (const n of [1, 2, 3, 4]) actions[n] = () => visible('.file-head .tabs a')[n - 1]?.click();
  addEventListener('keydown', event => {
    // On many keyboards a bracket needs AltGr, which Windows reports as Ctrl and Alt.
    const isAltGraph = event.getModifierState('AltGraph');
    const key = ((event.ctrlKey || event.metaKey) && !isAltGraph ? 'ctrl ' : '') + event.key?.toLowerCase();
    if (event.defaultPrevented || event.altKey && !isAltGraph || document.querySelector('dialog')) return;
    if (key === 'escape' && event.target instanceof HTMLElement) {
      pageStatus.clear();
      const from = isTextField(event.target) ? event.target : event.target.closest('.pane')?.parentElement;
      (visible('.list', from?.closest('.pane') ?? document.querySelector('main') ?? document)[0])?.focus();
    } else if (Object.hasOwn(actions, key) && (!isTextField(event.target) || key === 'ctrl s')) {
      event.preventDefault();
      actions[key]();
    }
  });
}
