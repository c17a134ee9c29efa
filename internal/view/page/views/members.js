// A file's members, beside the one that is chosen.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, legible, number, size} from '../lib/format.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {go, here, move} from '../lib/place.js';
import {focusFirstList, Slot} from '../lib/slot.js';
import {download} from '../lib/transfer.js';
import {button, divider, empty, filterBox, fullName, iconButton, marks, Status} from '../lib/widgets.js';
import {addMember} from './adding.js';
import {memberView} from './member.js';
import {overviewView} from './overview.js';
import {importButton} from './table.js';

/**
 * @typedef {object} MemberRow
 * @property {string} key
 * @property {number} index
 * @property {string} type
 * @property {number} size
 * @property {string} revision
 * @property {boolean} [changed]
 * @property {boolean} [broken]
 * @property {string} [shape]
 * @property {number} [side]
 */

/**
 * @param {import('./file.js').Archive} archive
 * @param {'' | 'dialogue'} kind lists only the members with such content
 * @param {AbortSignal} signal
 * @returns {import('../lib/slot.js').View}
 */
export function membersView(archive, kind, signal) {
  const file = archive.name;
  const all = kind ? archive.tables : archive.members;
  const noun = kind ? 'table' : archive.isPackage ? 'export' : 'member';
  const detail = new Slot(signal);
  const status = new Status();
  const foot = h('div', 'foot');
  const typeChip = h('div', 'chips');
  /** @type {import('../lib/place.js').Place | undefined} */
  let shown;

  const selector = () => ({file, kind, filter: shown?.filter, type: shown?.type});
  /** @type {(member: string, isSmallStep?: boolean) => void} */
  const choose = (member, isSmallStep) => go({file, view: here().view, filter: shown?.filter, type: shown?.type, member}, isSmallStep);

  /** @type {List<MemberRow>} */
  const list = new List({
    label: 'Members', class: 'members entries', rowHeight: 44, signal,
    load: (stretch, request) => get('members', {...selector(), ...stretch}, request),
    render(row) {
      const index = archive.isPackage && h('span', 'index', `#${row.index}`);
      return [fullName(row.key, '/', archive.isPackage ? `.${row.type}` : ''), h('span', 'detail', index, h('span', 'type', legible(row.type)), marks(row), h('span', 'size', size(row.size)))];
    },
    empty: () => empty('list', all > 0 ? 'Nothing matches' : 'This archive is empty'),
    onSelect: (row, byKey) => choose(row.key, byKey),
    onOpen: () => focusFirstList(detail.element),
    onLoad({total, rows}) {
      const zip = () => status.run(`Extracting ${count(total, noun)}…`, () => download('extract', selector()));
      const isAll = !shown?.filter && !shown?.type;
      fill(foot,
        h('span', 'grow', isAll ? count(total, noun) : `${number(total)} of ${number(all)}`),
        !archive.readOnly && Object.assign(importButton({file}, status), {id: 'import-all', className: 'button plain drop-target'}),
        total > 0 && button('download', isAll ? 'Zip' : 'Zip these', zip, {class: 'button plain', id: 'zip'}));
      if (kind && rows.length > 0 && !here().member) queueMicrotask(() => choose(rows[0].key, true));
    },
  });
  onChanges(() => list.reset(shown?.member, 'stay'), signal);

  const filter = filterBox(`Filter ${noun}s`, text => move({filter: text}, true), signal);
  const add = !kind && !archive.readOnly && Object.assign(iconButton('plus', `Add ${archive.isPackage ? 'an' : 'a'} ${noun}`, () => addMember(archive, status)), {id: 'add-member'});
  const left = h('div', 'pane member-list', h('div', 'bar', filter.element, add), typeChip, list.element, foot);
  return {
    element: h('div', {class: kind && all === 1 ? 'columns alone' : 'columns'}, left, divider(left), h('div', 'pane', status.element, detail.element)),
    update(place) {
      const before = shown;
      const {member, type} = place;
      shown = place;
      if (before && before.filter === place.filter && before.type === type) {
        void list.select(member);
      } else {
        filter.show(place.filter);
        fill(typeChip, type && button('close', type, () => move({type: undefined}), {class: 'button chip', title: 'Show every type'}));
        void list.reset(member);
      }
      if (before?.member !== member) status.clear();
      void detail.show([member], place, life => (member ? memberView(archive, member, status, life) : overviewView(archive)));
    },
  };
}
