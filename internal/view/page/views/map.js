// Things that have a place, seen from above. One can be picked, and moved.

import {get} from '../lib/api.js';
import {fill, h} from '../lib/dom.js';
import {count, legible} from '../lib/format.js';
import {change, onChanges} from '../lib/pending.js';
import {here, href, move} from '../lib/place.js';
import {button, filterBox, Status} from '../lib/widgets.js';
import {form} from './table.js';

/** @typedef {{key: string, name: string, type: string, x: number, z: number, changed?: boolean}} Point */

/** @param {string} type */
const colourOf = type => `oklch(66% .16 ${[...type].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7)})`;

/** @type {(part: import('./table.js').Part, under: string, signal: AbortSignal) => Promise<import('../lib/slot.js').View>} */
export async function mapView(part, under, signal) {
  const load = () => get('points', {...part.source, under}, signal);
  /** @type {Point[]} */
  let points = await load();
  let visible = points;
  /** @type {Point | undefined} */
  let picked;
  /** The middle of the canvas, and its pixels to a unit. A scale of 0 has yet to be fitted. */
  const camera = {x: 0, z: 0, scale: 0};
  const canvas = h('canvas', {role: 'img', 'aria-label': 'Map from above'});
  const status = new Status();
  const summary = h('span', 'detail grow');
  const editor = h('div', 'editor');

  /** @param {{x: number, z: number}} point */
  const onScreen = ({x, z}) => [canvas.clientWidth / 2 + (x - camera.x) * camera.scale, canvas.clientHeight / 2 + (z - camera.z) * camera.scale];

  /** A few strays far away would make all the rest one dot. */
  function fit() {
    const spans = /** @type {const} */ (['x', 'z']).map(axis => {
      const sorted = Float64Array.from(visible, point => point[axis]).sort();
      const strays = Math.floor(sorted.length / 100);
      const [low, high] = [sorted[strays] ?? 0, sorted.at(-1 - strays) ?? 0];
      camera[axis] = (low + high) / 2;
      return Math.max(high - low, 10);
    });
    camera.scale = 0.85 * Math.min(canvas.clientWidth / spans[0], canvas.clientHeight / spans[1]);
  }

  function paint() {
    const pen = canvas.getContext('2d');
    const {clientWidth: width, clientHeight: height} = canvas;
    if (!pen || width === 0) return;
    if (camera.scale === 0) fit();
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    pen.scale(devicePixelRatio, devicePixelRatio);
    const {color: ink, outlineColor: faint, caretColor: warning, font} = getComputedStyle(canvas);
    const step = 10 ** Math.ceil(Math.log10(40 / camera.scale));
    const [left, top] = onScreen({x: Math.round(camera.x / step) * step, z: Math.round(camera.z / step) * step});
    const gap = step * camera.scale;
    pen.fillStyle = faint;
    for (let x = left % gap; x < width; x += gap) pen.fillRect(Math.round(x), 0, 1, height);
    for (let y = top % gap; y < height; y += gap) pen.fillRect(0, Math.round(y), width, 1);
    const inView = visible.filter(point => onScreen(point).every((at, i) => at > -8 && at < [width, height][i] + 8));
    const radius = inView.length > 2000 ? 1.5 : 4;
    for (const [type, alike] of Map.groupBy(inView, point => point.type)) {
      pen.fillStyle = colourOf(type);
      for (const [x, y] of alike.map(onScreen)) {
        pen.beginPath();
        pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius > 2 ? radius : 0);
        pen.fill();
      }
    }
    Object.assign(pen, {font, fillStyle: ink, lineWidth: 2});
    const labelled = new Set();
    for (const point of [picked ?? [], inView].flat()) {
      const [x, y] = onScreen(point);
      if (point === picked || point.changed) {
        pen.strokeStyle = point === picked ? ink : warning;
        pen.beginPath();
        pen.arc(x, y, 7, 0, 2 * Math.PI);
        pen.stroke();
      }
      const spot = `${Math.round(x / 120)} ${Math.round(y / 30)}`;
      if ((point === picked || inView.length <= 40) && !labelled.has(spot)) pen.fillText(point.name || point.type, x + 11, y + 4);
      labelled.add(spot);
    }
    pen.fillText(`x → z ↓ · a square is ${step}`, 12, height - 12);
  }
  let frame = 0;
  function draw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  }

  /** @param {MouseEvent} event */
  function pointAt({offsetX, offsetY}) {
    const distance = (/** @type {Point} */ point) => Math.hypot(onScreen(point)[0] - offsetX, onScreen(point)[1] - offsetY);
    if (picked && distance(picked) < 9) return picked;
    const nearest = visible.reduce((best, point) => (distance(point) < distance(best) ? point : best), visible[0]);
    return nearest && distance(nearest) < 9 ? nearest : undefined;
  }

  async function reload() {
    points = await load();
    show();
  }
  /** @type {(point: Point, x: string, z: string) => Promise<unknown>} */
  const put = async ({key}, x, z) => await status.run('Moving…', allowed => change('move', {...part.source, ...allowed, key, x, z})) || reload();

  /** @type {{point?: Point, distance: number, x: number, y: number} | undefined} */
  let drag;
  canvas.addEventListener('pointerdown', event => {
    const point = pointAt(event);
    // Only what was picked before moves, so that a slip while panning changes nothing.
    drag = {point: point === picked && !part.isReadOnly ? point : undefined, distance: 0, x: event.clientX, y: event.clientY};
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', event => {
    if (!drag) return;
    const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
    if (drag.distance === 0 && Math.hypot(right, down) < 4) return;
    const [moved, sign] = drag.point ? [drag.point, 1] : [camera, -1];
    moved.x += sign * right / camera.scale;
    moved.z += sign * down / camera.scale;
    Object.assign(drag, {distance: drag.distance + Math.hypot(right, down), x: event.clientX, y: event.clientY});
    draw();
  });
  canvas.addEventListener('pointerup', event => {
    const digits = Math.min(Math.max(Math.ceil(Math.log10(camera.scale)), 0), 6);
    if (drag?.distance === 0) move({key: pointAt(event)?.key}, true);
    else if (drag?.point) void put(drag.point, drag.point.x.toFixed(digits), drag.point.z.toFixed(digits));
    drag = undefined;
  });
  canvas.addEventListener('wheel', event => {
    event.preventDefault();
    const scale = Math.min(Math.max(camera.scale * 1.002 ** -event.deltaY, 1e-6), 1e4);
    camera.x += (event.offsetX - canvas.clientWidth / 2) * (1 / camera.scale - 1 / scale);
    camera.z += (event.offsetY - canvas.clientHeight / 2) * (1 / camera.scale - 1 / scale);
    camera.scale = scale;
    draw();
  });
  canvas.addEventListener('transitionend', draw);
  const sizes = new ResizeObserver(draw);
  sizes.observe(canvas);
  signal.addEventListener('abort', () => sizes.disconnect());
  onChanges(() => status.further().run('Loading…', () => reload().then(() => ({}))), signal);

  /** @param {Point} point */
  function placeForm(point) {
    const [x, z] = /** @type {const} */ (['x', 'z']).map(axis => h('input', {type: 'text', id: axis, value: point[axis], readonly: part.isReadOnly}));
    return form(() => put(point, x.value, z.value), h('div', 'bar',
      h('strong', 'key', legible(point.name || point.key)), h('span', 'tag', point.type),
      h('a', {href: href({...here(), show: 'values', within: undefined, key: `${point.key}.position`})}, 'All its values'), h('span', 'grow'),
      h('label', 'axis', 'x', x), h('label', 'axis', 'z', z), !part.isReadOnly && h('button', 'button primary', 'Move')));
  }

  const filter = filterBox('Filter by name or type', within => move({within}, true), signal);
  function show() {
    const {key = '', within = ''} = here();
    const words = within.toLowerCase().split(' ').filter(Boolean);
    visible = points.filter(({name, type}) => words.every(word => `${name} ${type}`.toLowerCase().includes(word)));
    picked = points.find(point => key === point.key || key.startsWith(`${point.key}.`));
    filter.show(within);
    fill(summary, count(visible.length, 'object'));
    fill(editor, picked ? placeForm(picked) : form(() => {}, h('div', 'bar detail', 'Click an object to pick it, and then drag it. Drag the ground to pan, and scroll to zoom.')));
    draw();
  }
  const refit = () => {
    camera.scale = 0;
    draw();
  };
  return {
    element: h('div', 'pane', h('div', 'bar', filter.element, summary, button(undefined, 'Fit', refit)), h('div', 'map', canvas), h('div', 'dock', status.element, editor)),
    update: show,
  };
}
