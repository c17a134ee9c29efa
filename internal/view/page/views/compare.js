// Two files or folders, and what differs between them.

import {get} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {baseName, legible} from '../lib/format.js';
import {List} from '../lib/list.js';
import {changesOf, onChanges} from '../lib/pending.js';
import {go, href, move} from '../lib/place.js';
import {openFiles, session} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {onDrop} from '../lib/transfer.js';
import {button, difference, empty, filterBox, fullName, iconButton, notice, problemNotice} from '../lib/widgets.js';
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
    const take = (/** @type {string} */ name) => move({[key]: name, row: undefined, mod: undefined, ...key === 'b' && {pending: undefined}});
    const element = h('button', {class: 'button side', id: `side-${key}`, onclick: () => pickFile(`Choose the ${label.toLowerCase()} file or folder`, take, true)});
    onDrop(element, `Drop the ${label.toLowerCase()} file`, files => openFiles(files, take));
    return {key, label, element};
  });
  /** @type {Place} */
  let shown = {};
  const swap = iconButton('compare', 'Swap them', () => go({view: 'compare', a: shown.b, b: shown.a}));
  const ownChanges = button('edit', 'Its pending changes', () => move({pending: 1, b: undefined, row: undefined}), {id: 'pending'});
  return {
    element: h('div', 'pane compare', h('div', 'bar page-head', sides[0].element, swap, sides[1].element, ownChanges), slot.element),
    update(place) {
      const {a, b, mod, pending} = place;
      shown = place;
      /** @type {Place} */
      const names = mod ? {a: session.game?.name, b: mod} : {a, b: pending ? `${baseName(a ?? '')}, with its pending changes` : b};
      for (const {key, label, element} of sides) {
        const name = names[key];
        fill(element, h('span', 'detail', label), name ? fullName(name.replace(/\/$/, '')) : h('span', 'absent', 'Choose a file or a folder'), icon('chevron'));
      }
      swap.disabled = Boolean(mod ?? pending);
      ownChanges.hidden = Boolean(pending) || !changesOf(a ?? '')?.steps.length;
      void slot.show([a, b, mod, pending], place, life => (mod || a && (b ?? pending) ? differencesView({a, b, mod, visit: Date.now()}, life) : {
        element: empty('compare', 'Compare two files or folders', h('p', {}, 'Choose an original and a changed copy, to see each member, line and value that differs.')),
      }));
    },
  };
}

/** @type {(row: Difference, lead?: number) => import('../lib/dom.js').Child[][]} */
function sidesOf(row, lead) {
  const sides = difference(row.old ?? '', row.new ?? '', lead);
  return [row.old, row.new].map((value, i) => (value === null ? [h('span', 'absent', 'absent')] : sides[i]));
}

/** @type {(compared: import('../lib/api.js').Query, signal: AbortSignal) => import('../lib/slot.js').View} */
function differencesView(compared, signal) {
  const summary = h('span', 'detail grow');
  const problems = h('div', 'status brief');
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
    load: (stretch, request) => get('compare', {...compared, filter: shown?.filter, ...stretch}, request),
    render(row, element) {
      element.classList.toggle('group', Boolean(row.change));
      if (row.change) return [h('span', `tag ${row.change}`, row.change), fullName(row.name)];
      return [h('span', {class: 'key', title: row.where}, legible(row.where)), ...sidesOf(row, 16).map(side => h('span', 'value', ...side))];
    },
    empty: () => (shown?.filter ? empty('search', 'Nothing matches') : empty('check', problems.querySelector('.error') ? 'No differences in what could be read' : 'No differences')),
    onSelect: ({key}) => move({row: key}, true),
    onOpen: ({inNew, inOld}) => (inNew ?? inOld) && go(inNew ?? inOld ?? {}),
    onLoad({notes: [counts] = [], warnings = [], error}) {
      fill(summary, counts);
      fill(problems, error && notice('error', error), ...warnings.map(warning => problemNotice('warning', warning)));
    },
  });
  onChanges(() => list.reset(shown?.row, 'stay').then(showRow), signal);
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
