// A texture, with its mips, parts and channels.

import {get, url} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {baseName, capitalized, count} from '../lib/format.js';
import {onChanges} from '../lib/pending.js';
import {here, move} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {download, onDrop, startDownload} from '../lib/transfer.js';
import {button, choice, empty, failure, loading, notice, problemNotice} from '../lib/widgets.js';

/**
 * @typedef {object} Texture
 * @property {string} revision
 * @property {string} format
 * @property {number} width
 * @property {number} height
 * @property {{width: number, height: number, parts: number}[]} mips
 * @property {string} partKind
 * @property {boolean} isFaint
 * @property {import('../lib/api.js').Problem[]} notes
 * @property {string} error
 */
/** @typedef {import('../lib/slot.js').View} View */
/** @typedef {import('../lib/widgets.js').Status} Status */

/** @type {(target: {file: string, member?: string}, status: Status, signal: AbortSignal) => View} */
export function pictureView({file, member}, status, signal) {
  const slot = new Slot(signal);
  let changes = 0;
  const update = () => slot.show([changes], here(), async life => textureView(file, member, await get('texture', {file, member}, life), status));
  onChanges(() => {
    changes++;
    void update();
  }, signal);
  return {element: slot.element, update};
}

/** @type {(label: string, key: string) => HTMLSelectElement} */
function selectOf(label, key) {
  const select = h('select', {'aria-label': label, name: key});
  select.addEventListener('change', () => move({[key]: select.value}, true));
  return select;
}

/** @type {(file: string, member: string | undefined, texture: Texture, status: Status) => View} */
function textureView(file, member, texture, status) {
  const notes = texture.notes.map(note => problemNotice('warning', {...note, error: `${capitalized(note.error)}.`}));
  if (texture.mips.length === 0) {
    return {element: h('div', 'pane', ...notes, notes.length > 0 ? empty('picture', 'No pixels at hand') : failure(texture.error))};
  }
  const stage = h('div', {class: 'stage', tabindex: 0, 'aria-label': 'Picture'});
  const name = baseName(member ?? file);
  onDrop(stage, `Drop a PNG or a DDS to replace ${name}`, files => replaceMember(status, {file, member, part: here().part}, files));
  const channels = choice('Channels', [
    ['rgba', 'RGBA', 'Colour, with alpha as transparency'], ['rgb', 'RGB', 'Colour without alpha'],
    ['r', 'R', 'Red'], ['g', 'G', 'Green'], ['b', 'B', 'Blue'], ['a', 'A', 'Alpha'],
  ], value => move({channels: value}, true));
  const zoom = choice('Zoom', [['', 'Fit'], ['1', '1:1'], ['4', '4×']], value => move({zoom: value}, true));
  const mips = selectOf('Mip', 'mip');
  const parts = selectOf(capitalized(texture.partKind), 'part');
  fill(mips, ...texture.mips.map((mip, i) => h('option', {value: i}, `${mip.width} × ${mip.height}`)));
  fill(parts, ...Array.from({length: texture.mips[0].parts}, (_, i) => h('option', {value: i}, `${capitalized(texture.partKind)} ${i}`)));
  const saveDDS = () => status.run('Writing the picture…', () => download('pictures', {file, member, format: 'dds'}));
  const summary = [texture.format, `${texture.width} × ${texture.height}`, count(texture.mips.length, 'mip'), texture.isFaint && 'alpha is nearly clear'];
  let source = '';

  const element = h('div', 'pane picture',
    texture.error && notice('error', texture.error), ...notes, stage,
    h('div', 'bar', channels.element, mips, parts.length > 1 && parts, h('span', 'grow'), zoom.element),
    h('div', 'foot', h('span', 'grow', summary.filter(Boolean).join(' · ')),
      button('download', 'PNG', () => startDownload(source, name.replace(/(\.[^.]*)?$/, '.png')), {class: 'button plain', id: 'png', title: 'Download the mip and the channels that are shown'}),
      button('download', 'DDS', saveDDS, {class: 'button plain', id: 'dds'})));
  return {
    element,
    update(place) {
      /** @type {(text: string | undefined, length: number) => number} */
      const within = (text, length) => Math.max(Math.min(Math.trunc(Number(text)) || 0, length - 1), 0);
      const mip = within(place.mip, texture.mips.length);
      const part = within(place.part, texture.mips[mip].parts);
      const shown = place.channels ?? (texture.isFaint ? 'rgb' : 'rgba');
      const {width, height} = texture.mips[mip];
      mips.selectedIndex = mip;
      parts.selectedIndex = part;
      channels.show(shown);
      zoom.show(place.zoom ?? '');
      stage.classList.toggle('fit', !place.zoom);
      stage.classList.toggle('coarse', Boolean(place.zoom) || Math.max(width, height) <= 256);
      stage.style.setProperty('--width', `${width * (Number(place.zoom) || 1)}px`);
      stage.style.setProperty('--ratio', String(width / height));

      const address = url('image', {file, member, mip, part, channels: shown, revision: texture.revision});
      if (address === source) return;
      source = address;
      const image = h('img', {alt: name, draggable: 'false', src: address});
      stage.append(loading('Decoding…'));
      image.addEventListener('load', () => source === address && fill(stage, image));
      image.addEventListener('error', () => source === address && fill(stage, failure('This mip cannot be decoded.')));
    },
  };
}
