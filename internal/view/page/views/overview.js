// What a file is, shown beside its members until one is chosen.

import {h} from '../lib/dom.js';
import {count, legible, number, size} from '../lib/format.js';
import {href} from '../lib/place.js';
import {notice, problemNotice} from '../lib/widgets.js';

/** @param {import('./file.js').Archive} archive */
export function overviewView(archive) {
  const noun = archive.isPackage ? 'export' : 'member';
  const facts = [
    ['Format', `${archive.format.toUpperCase()} ${archive.version}`],
    ['Game', archive.game],
    ['Compression', archive.codec],
    ['On disk', size(archive.size)],
    ['Holds', `${count(archive.members, noun)}, ${size(archive.memberSize)}`],
    ['Parents', archive.parents.join('\n')],
  ];
  const bars = archive.types.map(({type, count: n}) => {
    const bar = h('span', 'share');
    bar.style.width = `${100 * n / archive.types[0].count}%`;
    return h('a', {href: href({file: archive.name, type})}, h('span', 'type', legible(type)), h('span', {}, bar), h('span', 'size', number(n)));
  });
  const element = h('div', 'overview',
    h('h2', {}, 'About this file'),
    h('dl', 'facts', ...facts.flatMap(([name, value]) => (value ? [h('dt', {}, name), h('dd', {}, value)] : []))),
    ...archive.damage.slice(1).map(problem => problemNotice('error', problem)),
    ...archive.warnings.map(problem => problemNotice('warning', problem)),
    archive.readOnly && notice('warning', `It cannot be changed: ${archive.readOnly}`),
    bars.length > 0 && h('h2', {}, `${archive.isPackage ? 'Exports by class' : 'Members by type'}`),
    h('div', 'types', ...bars));
  return {element};
}
