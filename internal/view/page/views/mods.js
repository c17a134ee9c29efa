// The game's installed mods in their order, where they conflict, and the mod that merges them.

import {get, messageOf, waysOf} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {href} from '../lib/place.js';
import {changeSession, session} from '../lib/session.js';
import {button, empty, fullName, loading, notice, pageStatus, problemNotice, wayButtons} from '../lib/widgets.js';
import {chooseFolder, savedText} from './folders.js';

/** @typedef {{key: string, title: string, version: string, author: string, place: number, files: string[], isMerged: boolean, isOwn: boolean, notes: string[]}} Mod */
/** @typedef {{key: string, name: string, where: string, why: string, mods: string[], values: string[]}} Conflict */
/**
 * @typedef {object} Merge
 * @property {{name: string, mods: string[], loaded: string}[]} shared
 * @property {Conflict[]} conflicts
 * @property {import('../lib/api.js').Problem[]} notes
 * @property {import('./folders.js').Saved | null} saved
 */

/**
 * The winner of each conflict. A key stands for the values too, so a choice lapses when a mod changes them.
 * @type {Record<string, string>}
 */
const winners = {};

/** @param {Mod} mod */
function modRow(mod) {
  const some = mod.files.slice(0, 6).map(legible).join(', ') + (mod.files.length > 6 ? ', …' : '');
  return h('li', {class: mod.place ? 'change mod' : 'change mod off', 'data-key': mod.key},
    h('span', {class: 'place', title: mod.place ? 'The mod with the lowest number wins' : ''}, mod.place ? String(mod.place) : '–'),
    h('div', {},
      h('div', 'bar', h('strong', {}, legible(mod.title)), h('span', 'detail', legible([mod.version, mod.author && `by ${mod.author}`].filter(Boolean).join(' '))),
        mod.isOwn && h('span', 'tag added', 'your mod'), mod.isMerged && h('span', 'tag', 'merged'), !mod.place && h('span', 'tag', 'not enabled')),
      h('p', 'detail', `${count(mod.files.length, 'file')}${some && `: ${some}`}`),
      ...mod.notes.map(note => notice('warning', note))),
    h('a', {class: 'button', href: href({view: 'compare', mod: mod.key})}, 'What it changes'));
}

/** @type {(merge: Merge, mods: Mod[]) => HTMLElement} */
function mergeSection({shared, conflicts, notes}, mods) {
  const titleOf = (/** @type {string} */ key) => legible(mods.find(mod => mod.key === key)?.title ?? key);
  const problems = notes.map(note => problemNotice('warning', note));
  if (shared.length + conflicts.length === 0) {
    return h('section', 'card', h('div', 'bar', h('h2', {}, 'Nothing to merge'), h('span', 'detail', 'No two enabled mods have different copies of a file.')), ...problems);
  }
  const left = h('span', 'detail grow');
  const list = h('ul');
  let shown = 100;
  const open = () => conflicts.filter(conflict => !winners[conflict.key]);
  const save = () => pageStatus.run('Merging…', async allowed => {
    /** @type {Merge} */
    const result = await changeSession('merge', allowed, JSON.stringify(winners));
    if (result.saved) return {text: savedText(result.saved), notes: result.notes};
    further.push(...result.conflicts);
    throw new Error(`Nothing was written: with these winners there ${result.conflicts.length === 1 ? 'is' : 'are'} ${count(result.conflicts.length, 'further conflict')}.`);
  });
  const saveButton = button('mod', 'Save merged mod', () => (session.merged ? save() : chooseFolder('merged', () => session.merged && save())), {class: 'button primary', id: 'merge'});
  function tally() {
    saveButton.disabled = open().length > 0;
    fill(left, conflicts.length === 0 ? 'They can be merged without a conflict.' : `${count(conflicts.length, 'conflict')}, ${open().length || 'none'} without a winner`);
  }

  /** @param {Conflict} conflict */
  const conflictRow = ({key, name, where, why, mods: rivals, values}) => h('li', 'change conflict', h('div', {},
    h('div', 'bar', fullName(name), where && h('span', 'key', legible(where)), why && h('span', 'detail', why)),
    h('div', {class: 'rivals', role: 'radiogroup', 'aria-label': `Winner of ${name} ${where}`}, ...rivals.map((mod, i) => h('label', {},
      h('input', {type: 'radio', name: key, value: mod, checked: winners[key] === mod, onchange() {
        winners[key] = mod;
        tally();
      }}),
      h('strong', {}, titleOf(mod)), values[i] !== undefined && h('span', {class: 'value', dir: 'auto'}, values[i]))))));
  function showConflicts() {
    const more = () => {
      shown += 100;
      showConflicts();
    };
    fill(list, ...conflicts.slice(0, shown).map(conflictRow),
      conflicts.length > shown && h('li', 'change', button(undefined, `Show more of the other ${conflicts.length - shown}`, more, {class: 'button plain'})));
    tally();
  }
  const byOrder = () => {
    for (const conflict of open()) [winners[conflict.key]] = conflict.mods;
    showConflicts();
  };
  showConflicts();
  return h('div', {},
    h('section', 'card', h('div', 'bar', h('h2', {}, 'Files that several mods have'), h('span', 'detail', 'The game loads only one copy of each.')), ...problems,
      h('ul', {}, ...shared.map(({name, mods: changers, loaded}) => h('li', 'change', h('div', {}, fullName(name),
        h('p', 'detail', `Changed by ${new Intl.ListFormat('en-GB').format(changers.map(titleOf))}${loaded && `. Without a merge, only that of ${titleOf(loaded)} is loaded`}.`)))))),
    h('section', 'card',
      h('div', 'bar', h('h2', {}, 'Merge'), left,
        conflicts.length > 0 && button(undefined, 'Higher mod wins the rest', byOrder, {class: 'button plain', id: 'by-order'}),
        session.merged && button('folder', session.merged.name, () => chooseFolder('merged'), {class: 'button plain', title: 'Where it is saved'}),
        saveButton),
      list));
}

/**
 * Conflicts that only showed once others were settled.
 * @type {Conflict[]}
 */
const further = [];

/** @type {(signal: AbortSignal) => Promise<import('../lib/slot.js').View>} */
export async function modsView(signal) {
  if (!session.game) return {element: empty('mod', 'Which game?', h('p', {}, 'Its installed mods are shown here in their order, with what each changes and where they conflict.'), ...wayButtons(['game']))};
  /** @type {Mod[]} */
  const mods = await get('mods', {}, signal);
  if (mods.length === 0) return {element: empty('mod', 'No mods are installed', h('p', {}, `${session.game.name} has none yet.`))};
  const merging = h('div', 'merging', loading('Looking for conflicts…'));
  get('conflicts', {}, signal).then((/** @type {Merge} */ merge) => {
    const known = new Set(merge.conflicts.map(conflict => conflict.key));
    merge.conflicts.push(...further.splice(0).filter(conflict => !known.has(conflict.key)));
    fill(merging, mergeSection(merge, mods));
  }, error => fill(merging, h('section', 'card', problemNotice('error', {error: messageOf(error), ways: waysOf(error)}))));
  return {
    element: h('div', 'changes mods', h('div', {},
      h('h1', {}, `Mods of ${legible(session.game.name)}`),
      h('p', 'lead', 'In the order that the mod manager has set. Where two have the same file, the higher one wins.'),
      h('section', 'card', h('ul', {}, ...mods.map(modRow))),
      merging)),
  };
}
