// The keys that work everywhere, and the list of all keys.

import {showDialog} from '../lib/dialog.js';
import {h, isTextField} from '../lib/dom.js';
import {applyTyping, changesOf, countSteps, downloadChanged, redo, undoLast} from '../lib/pending.js';
import {go, here} from '../lib/place.js';
import {session} from '../lib/session.js';
import {pageStatus} from '../lib/widgets.js';
import {saveMod} from './folders.js';

const keys = [
  ['/', 'Find in all files'],
  ['F', 'Filter the list, or search the bytes in Study'],
  ['G', 'Go to an offset or a field, in Study'],
  ['1 2 3 4', 'The tabs of a file'],
  ['[ ]', 'The list before, the list after'],
  ['↑ ↓ Home End', 'Move in a list, the tree or the bytes'],
  ['← →', 'Close or open a folder or a value'],
  ['Shift ← →', 'Select a range of bytes'],
  ['Enter', 'Open, edit, or follow a reference'],
  ['Esc', 'Back to the list, without what was typed'],
  ['Ctrl Z', 'Undo the last change'],
  ['Ctrl Shift Z', 'Redo it'],
  ['Ctrl S', 'Save the mod or, without a game, download the file'],
  ['Ctrl C', 'Copy the selected bytes as hex'],
  ['?', 'These keys'],
];

export function showKeys() {
  const rows = keys.flatMap(([combination, meaning]) =>
    [h('dt', {}, ...combination.split(' ').map(key => h('kbd', {}, key))), h('dd', {}, meaning)]);
  showDialog('Keys', h('dl', 'keys', ...rows));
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

async function saveHere() {
  if (!await applyTyping()) return;
  const {file = ''} = here();
  if (countSteps() > 0 && (session.mod ?? session.game)) await saveMod();
  else if (changesOf(file)?.steps.length) await pageStatus.run('Writing the file…', () => downloadChanged(file));
  else go({view: 'changes'});
}

export const undoHere = () => pageStatus.run('Undoing…', undoLast);
export const redoHere = () => pageStatus.run('Redoing…', redo);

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
    'ctrl z': undoHere,
    'ctrl shift z': redoHere,
    'ctrl y': redoHere,
    'ctrl s': saveHere,
  };
  for (const n of [1, 2, 3, 4]) actions[n] = () => visible('.file-head .tabs a')[n - 1]?.click();
  addEventListener('keydown', event => {
    // On many keyboards a bracket needs AltGr, which Windows reports as Ctrl and Alt.
    const isAltGraph = event.getModifierState('AltGraph');
    const key = ((event.ctrlKey || event.metaKey) && !isAltGraph ? `ctrl ${event.shiftKey ? 'shift ' : ''}` : '') + event.key?.toLowerCase();
    if (event.defaultPrevented || event.altKey && !isAltGraph || document.querySelector('dialog')) return;
    if (key === 'escape' && event.target instanceof HTMLElement) {
      pageStatus.clear();
      const from = isTextField(event.target) ? event.target : event.target.closest('.pane')?.parentElement;
      (visible('.list', from?.closest('.pane') ?? document.querySelector('main') ?? document)[0])?.focus();
    } else if (Object.hasOwn(actions, key) && (!isTextField(event.target) || key === 'ctrl s')) {
      event.preventDefault();
      if (!event.repeat) actions[key]();
    }
  });
}
