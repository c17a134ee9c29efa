// One file: its heading, its tabs, and the view of the tab.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, number, size} from '../lib/format.js';
import {changesOf, downloadChanged, onChanges} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {session} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {button, fullName, iconButton, problemNotice, Status, tabs} from '../lib/widgets.js';
import {staleNotice} from './changes.js';
import {closeFile} from './files.js';
import {galleryView} from './gallery.js';
import {looseView} from './member.js';
import {membersView} from './members.js';
import {studyView} from './study.js';

/**
 * @typedef {object} Archive
 * @property {string} name
 * @property {boolean} inMod
 * @property {import('./table.js').Part | null} part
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
 * @property {import('../lib/api.js').Problem} error
 * @property {string} readOnly
 * @property {import('../lib/api.js').Problem[]} damage
 * @property {import('../lib/api.js').Problem[]} warnings
 */

/** @param {Archive} archive */
function tabsOf(archive) {
  /** @type {(id: string, label: string, icon: import('../lib/dom.js').IconName, n?: number) => import('../lib/widgets.js').Tab} */
  const tab = (id, label, icon, n) => ({id, label, icon, count: n ? number(n) : '', to: {file: archive.name, view: id}});
  return [
    archive.hasMembers && tab('members', archive.isPackage ? 'Exports' : 'Members', 'list', archive.members),
    archive.textures > 0 && tab('gallery', 'Gallery', 'picture', archive.textures),
    archive.tables > 0 && tab('dialogue', 'Dialogue', 'dialogue', archive.tables),
    Boolean(archive.part?.hasValues || archive.part?.isPicture) && tab('content', 'Content', 'properties'),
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
  const stale = h('div', 'status');
  const showSave = () => {
    const {steps = [], saved = [], isStale, isDownloaded} = changesOf(file) ?? {};
    const save = () => status.run('Writing the file…', () => downloadChanged(file));
    fill(stale, isStale && staleNotice(file, status));
    fill(saving,
      steps.length > 0 && h('a', {href: href({view: 'changes'})}, count(steps.length, 'change'), isDownloaded && ', downloaded'),
      steps.length > 0 && !isStale && button('download', 'Download', save, {id: 'save', title: 'Download a copy with the changes'}),
      steps.length === 0 && saved.length > 0 && h('a', {class: 'tag added', href: href({view: 'changes'})}, 'saved'),
      iconButton('close', 'Close this file', () => closeFile(file)));
  };
  showSave();
  onChanges(showSave, signal);

  const damage = archive.error.error ? archive.error : archive.damage[0];
  const fault = damage && problemNotice('error', damage);
  if (damage && !damage.ways.includes('supply')) fault.append(h('a', {href: href({file, view: 'study'})}, 'Show where'));
  const facts = [`${archive.format.toUpperCase()} ${archive.version}`, archive.isPackage && archive.game, size(archive.size), archive.inMod && `as in ${session.mod?.name}`];
  const element = h('div', 'pane',
    h('div', 'file-head',
      h('div', 'title', h('h1', {}, fullName(file)), ...facts.map(fact => fact && h('span', 'tag', fact)), h('span', 'grow'), saving),
      nav.element),
    fault,
    stale,
    status.element,
    slot.element);

  /** @type {Record<string, (signal: AbortSignal) => import('../lib/slot.js').View>} */
  const views = {
    members: life => membersView(archive, '', life),
    gallery: life => galleryView(archive, life),
    dialogue: life => membersView(archive, 'dialogue', life),
    content: life => looseView({.../** @type {import('./table.js').Part} */ (archive.part), source: {file}, isReadOnly: Boolean(archive.readOnly)}, status, life),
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
