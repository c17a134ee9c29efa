// Choosing the game, templates and mods among this computer's folders, and saving into the mod.

import {get} from '../lib/api.js';
import {showDialog} from '../lib/dialog.js';
import {fill, h, icon} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {applyTyping} from '../lib/pending.js';
import {changeSession, session} from '../lib/session.js';
import {button, pageStatus, Status} from '../lib/widgets.js';

/** @typedef {import('../lib/session.js').Folder} Folder */
/** @typedef {import('../lib/session.js').Role} Role */

/** @type {Record<Role, {title: string, lead: string, isMod?: boolean}>} */
const roles = {
  game: {title: 'Choose the game', lead: 'The folder that it is installed in. Its files are only read.'},
  types: {title: 'Choose templates', lead: 'A folder of templates, which give names to the parameters of Sonic games.'},
  mod: {title: 'Choose your mod', lead: 'Name a new mod, or go into one to work on it. Save mod writes only there.', isMod: true},
  merged: {title: 'Where to save the merged mod', lead: 'Name a new mod, or go into one that was merged before.', isMod: true},
  open: {title: 'Open a folder', lead: 'Its files are listed, and only read.'},
};

/** @type {(role: Role, path: string, name?: string) => Promise<{folder: string}>} */
export const choose = (role, path, name) => changeSession('choose', {role, path, name});

/** @type {(folder: Folder, onclick: () => unknown, name?: import('../lib/dom.js').IconName) => HTMLElement} */
export const folderButton = (folder, onclick, name = 'folder') => button(name, legible(folder.name), onclick, {class: 'button plain', title: folder.path});

/**
 * @param {Role} role
 * @param {(listedAs: string) => unknown} [then]
 */
export function chooseFolder(role, then) {
  const {title, lead, isMod} = roles[role];
  const status = new Status();
  const [places, crumbs, inside] = ['places', 'crumbs-bar', 'inside'].map(name => h('div', name));
  const address = h('input', {type: 'text', id: 'folder-path', 'aria-label': 'Path of the folder', spellcheck: 'false'});
  const name = h('input', {type: 'text', id: 'mod-name', placeholder: 'Name of a new mod', 'aria-label': 'Name of a new mod', value: role === 'merged' && !session.merged && 'Merged'});
  const confirm = h('button', {class: 'button primary', id: 'choose'});
  const label = () => fill(confirm, isMod && name.value.trim() ? 'Create it here' : 'Choose this folder');
  name.addEventListener('input', label);
  label();
  /** @type {Promise<Folder[]>} */
  const games = role === 'game' ? get('steam').catch(() => []) : Promise.resolve([]); // listing the folders tells of a failure

  /** @param {string} [path] */
  const enter = path => status.run('Looking…', async () => {
    /** @type {{above: Folder[], folders: Folder[], places: Folder[]}} */
    const found = await get('folders', {path, role});
    const link = (/** @type {Folder} */ folder) => folderButton(folder, () => enter(folder.path));
    const installed = await games;
    address.value = found.above.at(-1)?.path ?? '';
    fill(places,
      installed.length > 0 && h('h3', {}, 'Installed games'), ...installed.map(game => folderButton(game, () => enter(game.path), 'game')),
      h('h3', {}, 'Places'), ...found.places.map(link));
    fill(crumbs, ...found.above.flatMap(folder => [icon('chevron'), button(undefined, legible(folder.name), () => enter(folder.path), {class: 'button plain'})]).slice(1));
    crumbs.scrollLeft = crumbs.scrollWidth;
    const visible = found.folders.filter(folder => !folder.name.startsWith('.'));
    fill(inside, ...visible.map(link), visible.length === 0 && h('p', 'absent', 'No folders in here'));
    inside.scrollTop = 0;
    return {};
  });
  /** @param {string} path */
  const take = path => status.run(role === 'game' || role === 'open' ? 'Looking through the files…' : 'Choosing…', async () => {
    const {folder} = await choose(role, path, isMod ? name.value : undefined);
    dialog.close();
    then?.(folder);
    return {};
  });
  /** @type {(work: () => unknown) => (event: Event) => void} */
  const submit = work => event => {
    event.preventDefault();
    if (!status.isBusy) work();
  };
  const dialog = showDialog(title,
    h('p', 'lead', lead),
    h('form', {class: 'bar', onsubmit: submit(() => enter(address.value))}, address),
    h('div', 'folders', places, h('div', 'pane', crumbs, inside)),
    status.element,
    h('form', {class: 'bar', onsubmit: submit(() => take(address.value))},
      session[role] && button(undefined, `Forget ${session[role].name}`, () => take(''), {class: 'button plain'}),
      isMod ? name : h('span', 'grow'), confirm));
  dialog.classList.add('wide');
  (isMod ? name : address).focus();
  void enter();
}

/** @typedef {{title: string, files: number, install: string, notes: import('../lib/api.js').Problem[]}} Saved */

/** @param {Saved} saved */
export const savedText = saved => `Saved ${count(saved.files, 'file')} in ${saved.title}. ${saved.install}`;

export async function saveMod() {
  if (!await applyTyping()) return;
  if (!session.mod) {
    chooseFolder('mod', () => session.mod && saveMod());
    return;
  }
  await pageStatus.run('Saving the mod…', async allowed => {
    /** @type {Saved} */
    const saved = await changeSession('mod', allowed);
    return {text: savedText(saved), notes: saved.notes};
  });
}
