// One member: what it holds, and what can be done with it.

import {get} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {baseName, size} from '../lib/format.js';
import {changes, onChanges} from '../lib/pending.js';
import {go, here, href, move} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {chooseFiles, download, onDrop} from '../lib/transfer.js';
import {button, choice, failure, notice} from '../lib/widgets.js';
import {dialogueView} from './dialogue.js';
import {Hex} from './hex.js';
import {pictureView} from './picture.js';
import {propertiesView} from './properties.js';

/** @typedef {import('./members.js').MemberRow & {object: string, kinds: string[], opens: string, error: string}} Member */

/** @type {Record<string, string>} */
const labels = {picture: 'Picture', dialogue: 'Dialogue', properties: 'Properties', bytes: 'Bytes'};

/**
 * @param {import('./file.js').Archive} archive
 * @param {string} name
 * @param {import('../lib/widgets.js').Status} status
 * @param {AbortSignal} signal
 * @returns {Promise<import('../lib/slot.js').View>}
 */
export async function memberView(archive, name, status, signal) {
  const file = archive.name;
  /** @type {Member} */
  const record = await get('member', {file, member: name}, signal);
  const member = record.key;
  const kinds = [...record.kinds, 'bytes'];
  const slot = new Slot(signal);
  const switcher = choice('Show', kinds.map(kind => [kind, labels[kind]]), show => move({show, key: undefined, within: undefined}));
  const replace = (/** @type {File[]} */ files) => replaceMember(status, {file, member, part: here().part}, files);
  const save = () => status.run('Extracting…', () => download('extract', {file, member}));
  /** @type {(label: string, title: string, to: import('../lib/place.js').Destination, name: import('../lib/dom.js').IconName) => HTMLElement} */
  const link = (label, title, to, name) => h('a', {class: 'button', title, href: href(to)}, icon(name), h('span', {}, label));

  const element = h('div', 'pane member',
    h('div', 'member-head',
      h('h2', {}, h('span', {}, member.slice(0, -baseName(member).length)), baseName(member)),
      h('p', 'detail', [archive.isPackage && `Export ${record.index}`, record.type, size(record.size)].filter(Boolean).join(' · '))),
    h('div', 'bar actions',
      kinds.length > 1 && switcher.element,
      h('span', 'grow'),
      record.opens && link('Open', 'Open it as a file', {file: record.opens}, 'folder'),
      archive.isPackage && link('Uses', 'Find what uses it', {view: 'find', mode: 'uses', q: record.object}, 'search'),
      link('Study', 'Study its fields and bytes', {file, view: 'study', member}, 'bytes'),
      button('download', 'Download', save, {title: 'Download its bytes as the file has them', id: 'extract'}),
      !archive.readOnly && button('upload', 'Replace', () => chooseFiles(replace), {title: 'Choose a file, or drop one here', id: 'replace'})),
    slot.element);
  onDrop(element, `Drop to replace ${baseName(member)}`, replace);

  /** @type {Record<string, (signal: AbortSignal) => import('../lib/slot.js').View>} */
  const views = {
    picture: life => pictureView(file, member, status, life),
    dialogue: life => dialogueView(archive, member, life),
    properties: life => propertiesView(archive, member, life),
    bytes(life) {
      if (record.error) return {element: failure(record.error)};
      const bytes = new Hex({file, member}, life, (start, end, byKey) =>
        byKey || go({file, view: 'study', member, layer: 'member', offset: start, end: end > start + 1 && end}));
      bytes.show('member', 0, 0);
      const remark = h('div');
      const showRemark = () => fill(remark, changes.some(change => change.file === file && change.member === member) &&
        notice('warning', 'These are the bytes that the file has. The changed ones are in what Save downloads.'));
      showRemark();
      onChanges(showRemark, life);
      return {element: h('div', 'pane', remark, bytes.element)};
    },
  };
  return {
    element,
    update(place) {
      const kind = kinds.find(one => one === place.show) ?? kinds[0];
      switcher.show(kind);
      void slot.show([kind], place, views[kind]);
    },
  };
}
