// A search of all files, whose hits are listed as they arrive.

import {messageOf, stream} from '../lib/api.js';
import {showDialog} from '../lib/dialog.js';
import {fill, h} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {List} from '../lib/list.js';
import {go, here, move} from '../lib/place.js';
import {session} from '../lib/session.js';
import {button, choice, empty, failure, fullName, loading, problemNotice} from '../lib/widgets.js';

/**
 * @typedef {object} Hit
 * @property {string} key
 * @property {string} in
 * @property {string} where
 * @property {string[]} parts the text before the match, the match, and the text after
 * @property {import('../lib/place.js').Place} to
 */
/** @typedef {import('../lib/api.js').Problem} Problem */
/** @typedef {{hit?: Hit, note?: Problem, percent?: number, isCut?: boolean}} Progress */
/** @typedef {{hits: Hit[], notes: Problem[], percent: number, ending: '' | 'done' | 'stopped' | 'cut', error: string, query: string}} Search */

/** @type {(hit: Hit, i: number) => string} */
const partOf = (hit, i) => (hit.in === 'text' ? hit.parts[i] : legible(hit.parts[i]));

const defaultKinds = 'names,text';

/** @type {(query: string) => Search} */
const newSearch = query => ({hits: [], notes: [], percent: 0, ending: '', error: '', query});

/** The last search outlives the view, so that Back need not search a whole game again. */
let search = newSearch('');

/** @type {(signal: AbortSignal) => import('../lib/slot.js').View} */
export function findView(signal) {
  const summary = h('div', {class: 'foot', role: 'status'});
  let running = new AbortController();
  let shown = '';
  const stop = () => {
    running.abort();
    search.ending ||= 'stopped';
  };
  signal.addEventListener('abort', stop);

  const open = (/** @type {Hit} */ hit) => {
    move({hit: hit.key}, true);
    go(hit.to);
  };
  /** @type {List<Hit>} */
  const list = new List({
    label: 'Hits', class: 'hits entries', rowHeight: 50, signal,
    async load({from, count: n, at}) {
      const {hits} = search;
      return {total: hits.length, from, rows: hits.slice(from, from + n), at: Number(at) < hits.length ? Number(at) : -1};
    },
    render: hit => [
      h('span', 'match', partOf(hit, 0), h('mark', {}, partOf(hit, 1)), partOf(hit, 2)),
      h('span', 'detail', h('span', 'tag', hit.in), fullName(hit.to.file ?? ''), hit.to.member && hit.to.member !== hit.parts.join('') && fullName(hit.to.member), hit.where && h('span', 'where', hit.where)),
    ],
    empty() {
      if (!here().q) return empty('search', 'Find in all files', h('p', {}, 'Type in the box above, and press Enter. Letter case does not matter.'));
      if (search.error) return failure(search.error);
      return search.ending ? empty('search', 'Nothing found', h('p', {}, 'Values and bytes are searched only if they are chosen above.')) : loading('Searching…');
    },
    onSelect: (hit, byKey) => byKey || open(hit),
    onOpen: open,
  });

  function showProgress() {
    const {hits, notes, percent, ending, error} = search;
    const endings = {
      '': `${percent}% searched…`,
      'done': `in ${count(session.files, 'file')}`,
      'stopped': 'stopped',
      'cut': 'there are more, so narrow the search',
    };
    const onStop = () => {
      stop();
      showProgress();
    };
    const explain = () => showDialog('Warnings', h('div', 'notices', ...notes.map(note => problemNotice('warning', note))));
    summary.dataset.ending = ending;
    fill(summary, !ending && h('span', 'spinner'),
      h('span', 'grow', error || here().q && `${count(hits.length, 'hit')} · ${endings[ending]}`),
      notes.length > 0 && button('alert', count(notes.length, 'warning'), explain, {class: 'button plain warning'}),
      !ending && h('button', {class: 'button plain', onpointerdown: onStop, onclick: onStop}, 'Stop'));
    list.grow(hits.length);
  }

  /** @param {import('../lib/api.js').Query} query */
  async function run(query) {
    const own = search;
    running = new AbortController();
    const life = running.signal;
    try {
      for await (const batch of query.q ? stream('find', query, life) : []) {
        for (const {hit, note, percent = 0, isCut} of /** @type {Progress[]} */ (batch)) {
          if (hit) own.hits.push({...hit, key: String(own.hits.length)});
          if (note) own.notes.push(note);
          if (isCut) own.ending = 'cut';
          own.percent = Math.max(percent, own.percent);
        }
        showProgress();
      }
    } catch (error) {
      if (life.aborted) return;
      own.error = messageOf(error);
    }
    own.ending ||= 'done';
    showProgress();
  }

  const mode = choice('What the pattern is', [
    ['', 'Text'], ['regex', 'Regex'], ['hex', 'Hex', 'Bytes, such as 44 44 53'], ['uses', 'Uses', 'What refers to an object path or a string id'],
  ], value => move({mode: value, hit: undefined}));
  const kinds = choice('Where to look', [['names', 'Names'], ['text', 'Dialogue'], ['props', 'Values'], ['bytes', 'Bytes']], kind => {
    const chosen = new Set((here().in ?? defaultKinds).split(','));
    if (!chosen.delete(kind)) chosen.add(kind);
    if (chosen.size > 0) move({in: [...chosen].join(','), hit: undefined});
  });
  const title = h('h1', 'grow');
  return {
    element: h('div', 'pane find', h('div', 'bar page-head', title, kinds.element, mode.element), list.element, summary),
    update(place) {
      const hasKinds = place.mode !== 'hex' && place.mode !== 'uses';
      const query = {q: place.q, mode: place.mode, in: hasKinds ? place.in ?? defaultKinds : undefined};
      const key = JSON.stringify([query, session.files, session.generation]);
      mode.show(place.mode ?? '');
      kinds.show(...query.in?.split(',') ?? []);
      kinds.element.hidden = !hasKinds;
      fill(title, place.q ? `${place.mode === 'uses' ? 'What uses' : 'Find'} “${place.q}”` : 'Find');
      if (key === shown && search.ending !== 'stopped' && !search.error) return;
      const isKept = key === search.query && !search.error && (search.ending !== 'stopped' || !shown && place.hit);
      shown = key;
      if (!isKept) {
        running.abort();
        search = newSearch(key);
        void run(query);
      }
      void list.reset(place.hit).then(showProgress);
      if (place.q) list.box.focus();
    },
  };
}
