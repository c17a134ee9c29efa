// One file: its heading, its tabs, and the view of the tab.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, number, size} from '../lib/format.js';
import {changes, onChanges, save} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {onDrop} from '../lib/transfer.js';
import {button, fullName, notice, Status, tabs} from '../lib/widgets.js';
import {dialogueView} from './dialogue.js';
import {galleryView} from './gallery.js';
import {membersView} from './members.js';
import {studyView} from './study.js';

/**
 * @typedef {object} Archive
 * @property {string} name
 * @property {string} path
 * @property {string} format
 * @property {string} version
 * @property {string} game
 * @property {string} codec
 * @property {number} size
 * @property {string[]} parents
 * @property {boolean} hasMembers
 * @property {boolean} isPackage
 * @property {number} members
 * @property {number} memberSize
 * @property {number} textures
 * @property {number} tables
 * @property {{type: string, count: number}[]} types
 * @property {string} error
 * @property {string} readOnly
 * @property {string[]} damage
 * @property {string[]} warnings
 */

/** @param {Archive} archive */
function tabsOf(archive) {
  /** @type {(id: string, label: string, icon: import('../lib/dom.js').IconName, n?: number) => import('../lib/widgets.js').Tab} */
  const tab = (id, label, icon, n) => ({id, label, icon, count: n ? number(n) : '', to: {file: archive.name, view: id}});
  return [
    archive.hasMembers && tab('members', archive.isPackage ? 'Exports' : 'Members', 'list', archive.members),
    archive.textures > 0 && tab('gallery', 'Gallery', 'picture', archive.textures),
    archive.tables > 0 && tab('dialogue', 'Dialogue', 'dialogue', archive.hasMembers ? archive.tables : 0),
    tab('study', 'Study', 'bytes'),
  ].filter(one => one !== false);
}

/** @type {(file: string, signal: AbortSignal) => Promise<import('../lib/slot.js').View>} */
export async function fileView(file, signal) {
  /** @type {Archive} */
  const archive = {name: file, ...await get('file', {file}, signal)};
  const all = tabsOf(archive);
  const nav = tabs('Views of the file', all);
  const slot = new Slot(signal);
  const status = new Status();

  const saving = h('div', 'saving');
  const showSave = () => {
    const n = changes.filter(change => change.file === file).length;
    fill(saving,
      n > 0 && h('a', {href: href({view: 'changes'})}, count(n, 'change')),
      n > 0 && button('download', 'Save', () => status.run('Saving…', () => save(file)), {class: 'button primary', id: 'save'}));
  };
  showSave();
  onChanges(showSave, signal);

  const damage = archive.error || archive.damage[0];
  const lacksSplit = /split file .* is missing/.test(damage ?? '');
  const facts = [`${archive.format.toUpperCase()} ${archive.version}`, archive.isPackage && archive.game, size(archive.size)];
  const element = h('div', 'pane',
    h('div', 'file-head',
      h('div', 'title', h('h1', {}, fullName(file)), ...facts.map(fact => fact && h('span', 'tag', fact)), h('span', 'grow'), saving),
      nav.element),
    damage && notice('error', damage, '. ', lacksSplit
      ? 'If you drop the archive on this page, drop its split files together with it.'
      : h('a', {href: href({file, view: 'study'})}, 'Show where')),
    status.element,
    slot.element);

  /** @type {Record<string, (signal: AbortSignal) => import('../lib/slot.js').View>} */
  const views = {
    members: life => membersView(archive, '', life),
    gallery: life => galleryView(archive, life),
    dialogue(life) {
      if (archive.hasMembers) return membersView(archive, 'dialogue', life);
      const view = dialogueView(archive, undefined, life);
      onDrop(view.element, 'Drop CSV, JSON Lines or XML to change these lines', files => replaceMember(status, {file}, files));
      return view;
    },
  };
  return {
    element,
    update(place) {
      const {id} = all.find(tab => tab.id === place.view) ?? all[0];
      nav.show(id);
      if (id === 'study') void slot.show([id, place.member], place, life => studyView(archive, place.member, life));
      else void slot.show([id], place, views[id]);
    },
  };
}
