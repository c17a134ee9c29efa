// A file's textures as tiles.

import {get, url} from '../lib/api.js';
import {h, icon} from '../lib/dom.js';
import {baseName, count, legible} from '../lib/format.js';
import {List} from '../lib/list.js';
import {onChanges} from '../lib/pending.js';
import {go, move} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {download, onDrop} from '../lib/transfer.js';
import {button, choice, empty, filterBox, marks, Status} from '../lib/widgets.js';

/** @type {(archive: import('./file.js').Archive, signal: AbortSignal) => import('../lib/slot.js').View} */
export function galleryView(archive, signal) {
  const file = archive.name;
  const status = new Status();
  /** @type {import('../lib/place.js').Place | undefined} */
  let shown;

  /** @param {import('./members.js').MemberRow} row */
  function thumbnail({key, revision, side = 0}) {
    const image = h('img', {alt: '', draggable: 'false', src: url('image', {file, member: key, thumbnail: true, channels: shown?.channels, revision})});
    const frame = h('div', 'thumbnail', image);
    if (!archive.readOnly) onDrop(frame, `Drop a PNG or a DDS to replace ${baseName(key)}`, files => replaceMember(status, {file, member: key}, files));
    image.addEventListener('load', () => {
      // A whole texture gives a thumbnail of its own size, or of at least 256 pixels.
      if (Math.max(image.naturalWidth, image.naturalHeight) < Math.min(side, 256)) {
        frame.append(h('span', {class: 'partial', title: 'The file with its larger mips is missing'}, icon('alert'), `Only ${image.naturalWidth} × ${image.naturalHeight} at hand`));
      }
      frame.style.setProperty('--ratio', String(image.naturalWidth / image.naturalHeight));
      frame.classList.add(Math.max(image.naturalWidth, image.naturalHeight) < 100 ? 'tiny' : 'loaded');
    });
    image.addEventListener('error', () => image.replaceWith(h('span', 'missing', icon('alert'), 'No picture')));
    return frame;
  }

  const open = (/** @type {import('./members.js').MemberRow} */ {key}) => {
    move({member: key}, true); // so that Back returns to this tile
    go({file, member: key});
  };
  /** @type {List<import('./members.js').MemberRow>} */
  const list = new List({
    label: 'Textures', class: 'gallery', rowHeight: 228, tileWidth: 168, signal,
    load: (stretch, request) => get('members', {file, kind: 'picture', filter: shown?.filter, ...stretch}, request),
    render(row, element) {
      const name = baseName(row.key);
      element.title = legible(row.key);
      const label = archive.isPackage ? name.replace(/\.[^.]*$/, '') : name;
      return [h('div', 'tile', thumbnail(row), marks(row), h('span', 'caption', legible(label)), h('span', 'detail', row.shape))];
    },
    empty: () => empty('picture', 'No texture matches'),
    onSelect: (row, byKey) => (byKey ? move({member: row.key}, true) : open(row)),
    onOpen: open,
  });
  onChanges(() => list.reset(shown?.member, 'stay'), signal);

  const filter = filterBox('Filter textures', text => move({filter: text}, true), signal);
  const alpha = choice('Alpha', [['', 'With alpha'], ['rgb', 'Opaque']], channels => move({channels}, true));
  const zip = (/** @type {string} */ format) => () =>
    status.run(`Writing ${count(archive.textures, 'texture')}…`, () => download('pictures', {file, format: format === 'png' && shown?.channels ? 'opaque' : format}));
  const bar = h('div', 'bar', filter.element, alpha.element, h('span', 'grow'),
    button('download', 'All as PNG', zip('png'), {id: 'png'}), button('download', 'All as DDS', zip('dds'), {id: 'dds'}));
  return {
    element: h('div', 'pane', bar, status.element, list.element),
    update(place) {
      const before = shown;
      shown = place;
      alpha.show(place.channels ?? '');
      if (!before || before.filter !== place.filter) {
        filter.show(place.filter);
        void list.reset(place.member);
      } else if (before.channels !== place.channels) {
        void list.reset(place.member, 'stay');
      } else {
        void list.select(place.member);
      }
    },
  };
}
