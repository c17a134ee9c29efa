// Two files, and what differs between them.

import {get} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {List} from '../lib/list.js';
import {go, href, move} from '../lib/place.js';
import {openFiles} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {onDrop} from '../lib/transfer.js';
import {difference, empty, filterBox, fullName, iconButton, notice} from '../lib/widgets.js';
import {pickFile} from './files.js';

/** @typedef {import('../lib/place.js').Place} Place */
/**
 * A member that differs or, without `change`, one detail of the member above.
 * @typedef {object} Difference
 * @property {string} key
 * @property {string} name
 * @property {string} [change]
 * @property {string} where
 * @property {string | null} old
 * @property {string | null} new
 * @property {Place | null} inOld
 * @property {Place | null} inNew
 */

/** @type {(signal: AbortSignal) => import('../lib/slot.js').View} */
export function compareView(signal) {
  const slot = new Slot(signal);
  const sides = [['a', 'Original'], ['b', 'Changed']].map(([key, label]) => {
    const take = (/** @type {string} */ name) => move({[key]: name, row: undefined});
    const element = h('button', {class: 'button side', id: `side-${key}`, onclick: () => pickFile(`Choose the ${label.toLowerCase()} file`, take)});
    onDrop(element, `Drop the ${label.toLowerCase()} file`, files => openFiles(files, take));
    return {key, label, element};
  });
  /** @type {Place} */
  let shown = {};
  const swap = iconButton('compare', 'Swap them', () => go({view: 'compare', a: shown.b, b: shown.a}));
  return {
    element: h('div', 'pane compare', h('div', 'bar page-head', sides[0].element, swap, sides[1].element), slot.element),
    update(place) {
      const {a, b} = place;
      shown = place;
      for (const {key, label, element} of sides) {
        const name = place[key];
        fill(element, h('span', 'detail', label), name ? fullName(name) : h('span', 'absent', 'Choose a file, or drop one here'), icon('chevron'));
      }
      void slot.show([a, b], place, life => (a && b ? differencesView(a, b, life) : {
        element: empty('compare', 'Compare two files', h('p', {}, 'Choose an original and a changed copy, to see each member, line and property that differs.')),
      }));
    },
  };
}

/** @type {(row: Difference, lead?: number) => import('../lib/dom.js').Child[][]} */
function sidesOf(row, lead) {
  const sides = difference(row.old ?? '', row.new ?? '', lead);
  return [row.old, row.new].map((value, i) => (value === null ? [h('span', 'absent', 'absent')] : sides[i]));
}

/** @type {(a: string, b: string, signal: AbortSignal) => import('../lib/slot.js').View} */
function differencesView(a, b, signal) {
  const summary = h('span', 'detail grow');
  const problems = h('div');
  const dock = h('div', 'dock');
  /** @type {Place | undefined} */
  let shown;

  function showRow() {
    const row = list.selected;
    fill(dock, row && h('div', 'both', ...[row.inOld, row.inNew].map((to, i) => h('div', {},
      !row.change && h('p', {dir: 'auto'}, ...sidesOf(row)[i]),
      to && h('a', {href: href(to)}, `Show in the ${i === 0 ? 'original' : 'changed file'}`)))));
    if (row) list.reveal(list.cursor);
  }

  /** @type {List<Difference>} */
  const list = new List({
    label: 'Differences', class: 'table differences', rowHeight: 30, signal,
    load: (stretch, request) => get('compare', {a, b, filter: shown?.filter, ...stretch}, request),
    render(row, element) {
      element.classList.toggle('group', Boolean(row.change));
      if (row.change) return [h('span', `tag ${row.change}`, row.change), fullName(row.name)];
      return [h('span', {class: 'key', title: row.where}, row.where), ...sidesOf(row, 16).map(side => h('span', 'value', ...side))];
    },
    empty: () => (shown?.filter ? empty('search', 'Nothing matches') : empty('check', problems.childElementCount > 0 ? 'No differences in what could be read' : 'No differences')),
    onSelect: ({key}) => move({row: key}, true),
    onOpen: row => go(row.inNew ?? row.inOld ?? {}),
    onLoad({notes: [counts, ...warnings] = [], error}) {
      fill(summary, counts);
      fill(problems, error && notice('error', error), warnings.length > 0 && notice('warning', warnings.join('\n')));
    },
  });
  const filter = filterBox('Filter', text => move({filter: text, row: undefined}, true), signal);
  const headings = h('div', 'headings differences', ...['Where', 'Original', 'Changed'].map(text => h('span', {}, text)));
  return {
    element: h('div', 'pane', h('div', 'bar', filter.element, summary), problems, headings, list.element, dock),
    update(place) {
      const isSameList = shown && shown.filter === place.filter;
      shown = place;
      if (!isSameList) filter.show(place.filter);
      void (isSameList ? list.select(place.row) : list.reset(place.row)).then(showRow);
    },
  };
}
