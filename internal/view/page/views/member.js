// One member, or a file without any: what it holds, and what can be done with it.

import {get} from '../lib/api.js';
import {askFor} from '../lib/dialog.js';
import {h, icon} from '../lib/dom.js';
import {baseName, capitalized, legible, size} from '../lib/format.js';
import {change, onChanges} from '../lib/pending.js';
import {go, here, href, move} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {chooseFiles, download, onDrop} from '../lib/transfer.js';
import {button, choice, failure} from '../lib/widgets.js';
import {gridView} from './grid.js';
import {Hex} from './hex.js';
import {mapView} from './map.js';
import {pictureView} from './picture.js';
import {valuesView} from './values.js';

/** @typedef {import('./table.js').Part} Part */
/** @typedef {import('../lib/slot.js').View} View */
/** @typedef {import('../lib/widgets.js').Status} Status */
/** @typedef {Record<string, (signal: AbortSignal) => View | Promise<View>>} Views */

/**
 * Returns the ways to show a part, the likeliest first.
 * @type {(part: Part, status: Status) => Views}
 */
function viewsOf(part, status) {
  /** @type {Views} */
  const views = {};
  const pathOf = (/** @type {string} */ name) => part.layouts.find(layout => layout.name === name)?.path;
  const [grid, listing, map] = ['grid', 'listing', 'map'].map(pathOf);
  if (part.isPicture) views.picture = life => pictureView(part.source, status, life);
  if (grid !== undefined) views.grid = life => gridView(part, grid, life);
  if (listing !== undefined) views.listing = life => valuesView(part, life, listing);
  if (part.hasValues) views.values = life => valuesView(part, life);
  if (map !== undefined) views.map = life => mapView(part, map, life);
  return views;
}

/** @type {(views: Views, signal: AbortSignal) => Required<View> & {switcher: HTMLElement | false}} */
function switchable(views, signal) {
  const names = Object.keys(views);
  const slot = new Slot(signal);
  const switcher = choice('Show', names.map(name => [name, capitalized(name)]), show => move({show, within: undefined}));
  return {
    element: slot.element,
    switcher: names.length > 1 && switcher.element,
    update(place) {
      const name = names.find(one => one === (place.show ?? (place.key && 'values'))) ?? names[0];
      switcher.show(name);
      // Picking a row puts its key in the place, which alone would mean the values.
      if (!place.show && name === 'listing') queueMicrotask(() => move({show: name}, true));
      void slot.show([name], place, views[name]);
    },
  };
}

/** @type {(status: Status, source: Part['source']) => HTMLElement} */
function replaceButton(status, source) {
  const replace = (/** @type {File[]} */ files) => replaceMember(status, {...source, part: here().part}, files);
  const element = button('upload', 'Replace', () => chooseFiles(replace), {title: 'Choose a file, or drop one on this button', id: 'replace'});
  onDrop(element, `Drop to replace ${baseName(source.member ?? source.file)}`, replace);
  return element;
}

/** @type {(part: Part, status: Status, signal: AbortSignal) => View} */
export function looseView(part, status, signal) {
  const {element, switcher, update} = switchable(viewsOf(part, status), signal);
  const replace = part.isPicture && replaceButton(status, part.source);
  return {element: h('div', 'pane member', (switcher || replace) && h('div', 'bar actions', switcher, h('span', 'grow'), replace), element), update};
}

/** @type {(file: string, taken: import('../lib/pending.js').Taken) => void} */
export const goToMember = (file, {to}) => go({file, member: to?.member});

/**
 * @param {import('./file.js').Archive} archive
 * @param {string} name
 * @param {Status} status
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function memberView(archive, name, status, signal) {
  const file = archive.name;
  /** @type {import('./members.js').MemberRow & Part & {object: string, opens: string, error: import('../lib/api.js').Problem}} */
  const record = await get('member', {file, member: name}, signal);
  const member = record.key;
  const source = {file, member};
  const isReadOnly = Boolean(archive.readOnly);

  /** @type {Views[string]} */
  function bytes(life) {
    if (record.error.error) return {element: failure(record.error.error, record.error.ways)};
    const slot = new Slot(life);
    let version = 0;
    const show = () => slot.show([version++], {}, own => {
      const hex = new Hex(source, own, (start, end, byKey) =>
        byKey || go({file, view: 'study', member, layer: 'member', offset: start, end: end > start + 1 && end}));
      hex.show('member', 0, 0);
      return hex;
    });
    void show();
    onChanges(show, life);
    return {element: slot.element};
  }
  const {element, switcher, update} = switchable({...viewsOf({...record, source, isReadOnly}, status), bytes}, signal);

  const save = () => status.run('Extracting…', () => download('extract', source));
  const clone = () => askFor(`Clone ${baseName(member)}`, 'Clone',
    [{label: 'Name of the copy', value: archive.isPackage ? '' : member, isOptional: archive.isPackage, hint: 'left empty, it gets the next free number'}],
    async ([copy], allowed) => goToMember(file, await change('clone', {...source, ...allowed, name: copy.trim()})));
  const remove = () => status.run('Removing…', async allowed => {
    const {notes} = await change('remove', {...source, ...allowed});
    move({member: undefined, key: undefined, show: undefined});
    return {notes};
  });
  /** @type {(label: string, title: string, to: import('../lib/place.js').Destination, name: import('../lib/dom.js').IconName) => HTMLElement} */
  const link = (label, title, to, name) => h('a', {class: 'button', title, href: href(to)}, icon(name), h('span', {}, label));

  return {
    element: h('div', 'pane member',
      h('div', 'member-head',
        h('h2', {}, h('span', {}, legible(member.slice(0, -baseName(member).length))), legible(baseName(member))),
        h('p', 'detail', [archive.isPackage && `Export ${record.index}`, legible(record.type), size(record.size)].filter(Boolean).join(' · '))),
      h('div', 'bar actions',
        switcher,
        h('span', 'grow'),
        record.opens && link('Open', 'Open it as a file', {file: record.opens}, 'folder'),
        archive.isPackage && link('Uses', 'Find what uses it', {view: 'find', mode: 'uses', q: record.object}, 'search'),
        link('Study', 'Study its fields and bytes', {file, view: 'study', member}, 'bytes'),
        button('download', 'Download', save, {title: 'Download its bytes', id: 'extract'}),
        !isReadOnly && button('copy', 'Clone', clone, {title: 'Clone it', id: 'clone'}),
        !isReadOnly && button('remove', 'Remove', remove, {title: 'Remove it from the file', id: 'remove'}),
        !isReadOnly && replaceButton(status, source)),
      element),
    update,
  };
}
