// The small parts that the views share.

import {messageOf} from './api.js';
import {fill, h, icon, settled} from './dom.js';
import {capitalized} from './format.js';
import {href} from './place.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./dom.js').IconName} IconName */

/** @type {(name: IconName | undefined, label: string, onclick: () => unknown, more?: import('./dom.js').Attributes) => HTMLButtonElement} */
export const button = (name, label, onclick, more = {}) =>
  h('button', {type: 'button', class: 'button', onclick, ...more}, name && icon(name), label && h('span', {}, label));

/** @type {(name: IconName, title: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (name, title, onclick) => button(name, '', onclick, {class: 'button plain', title, 'aria-label': title});

/**
 * A link inside a row of a list, where Tab does not stop.
 * @type {(to: import('./place.js').Destination, ...children: Child[]) => HTMLAnchorElement}
 */
export const rowLink = (to, ...children) => h('a', {href: href(to), tabindex: -1}, ...children);

/** @type {(name: IconName, title: string, ...more: Child[]) => HTMLElement} */
export const empty = (name, title, ...more) => h('div', 'state', icon(name), h('h2', {}, title), ...more);

/** @type {(label?: string) => HTMLElement} */
export const loading = (label = 'Loading…') => h('div', {class: 'state loading', role: 'status'}, h('span', 'spinner'), label);

/** @param {string} message */
export const failure = message =>
  h('div', {class: 'state failed', role: 'alert'}, icon('alert'), h('h2', {}, 'This cannot be shown'), h('p', {}, message));

/** @type {(tone: 'error' | 'warning' | 'done' | 'busy', ...children: Child[]) => HTMLElement} */
export function notice(tone, ...children) {
  const mark = tone === 'busy' ? h('span', 'spinner') : icon(tone === 'done' ? 'check' : 'alert');
  return h('div', {class: `notice ${tone}`, role: tone === 'error' ? 'alert' : 'status'}, mark, h('div', {}, ...children));
}

/**
 * A name that gives way in its middle, since its end tells it from its neighbours: x_de.pac, x_nrm.dds.
 * @param {string} name
 */
export function shortName(name) {
  const [, head, tail] = /^(.*?)(.{0,8}(?:\.[^.]{1,4})?)$/su.exec(name) ?? [];
  return h('span', 'base', h('span', {}, head), h('span', {}, tail));
}

/**
 * Lets a name wrap after its underscores, rather than within a word.
 * @param {string} name
 */
export const breakable = name => name.slice(0, 200).split(/(?<=_)/).flatMap(part => [part, h('wbr')]);

/**
 * A whole name, whose folders give way first where room is short.
 * @type {(name: string, separator?: string, suffix?: string) => HTMLElement} the suffix, if it has it, matters even less
 */
export function fullName(name, separator = '/', suffix = '') {
  const cut = name.lastIndexOf(separator) + 1;
  const end = name.length - (name.endsWith(suffix) ? suffix.length : 0);
  return h('span', {class: 'name', title: name},
    h('span', 'folder', h('bdi', {}, name.slice(0, cut))), shortName(name.slice(cut, end)), h('span', 'suffix', name.slice(end)));
}

/** @type {(row: {changed?: boolean, broken?: boolean}) => Child} */
export const marks = ({changed, broken}) =>
  broken && h('span', 'tag error', 'unreadable') || changed && h('span', 'tag changed', 'changed');

/**
 * A box that narrows a list as one types. The down arrow goes on to that list.
 * @type {(label: string, onChange: (text: string) => void, signal?: AbortSignal) => {element: HTMLElement, show: (text?: string) => void}}
 */
export function filterBox(label, onChange, signal) {
  const report = settled(120, () => onChange(input.value), signal);
  const input = h('input', {type: 'search', placeholder: label, 'aria-label': label, spellcheck: 'false', oninput: report});
  input.addEventListener('keydown', event => {
    const list = input.closest('.pane')?.querySelector('.list');
    if ((event.key === 'ArrowDown' || event.key === 'Enter') && list instanceof HTMLElement) list.focus();
  });
  return {
    element: h('label', 'field filter', icon('search'), input),
    show(text = '') {
      if (input.value !== text) input.value = text;
    },
  };
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {[value: string, text: string, title?: string][]} options
 * @param {(value: string) => void} onChoose
 */
export function choice(label, options, onChoose) {
  const buttons = options.map(([value, text, title]) => h('button', {type: 'button', value, title, onclick: () => onChoose(value)}, text));
  return {
    element: h('div', {class: 'choice', role: 'group', 'aria-label': label}, ...buttons),
    /** @param {string[]} values */
    show: (...values) => buttons.forEach(one => one.setAttribute('aria-pressed', String(values.includes(one.value)))),
  };
}

/** @typedef {{id: string, label: string, icon: IconName, count?: string, to: import('./place.js').Destination}} Tab */

/** @type {(label: string, all: Tab[]) => {element: HTMLElement, show: (id: string) => void}} */
export function tabs(label, all) {
  const links = all.map(tab => h('a', {href: href(tab.to), 'data-tab': tab.id}, icon(tab.icon), tab.label, tab.count && h('span', 'count', tab.count)));
  return {
    element: h('nav', {class: 'tabs', 'aria-label': label}, ...links),
    show: id => links.forEach(link => link.setAttribute('aria-current', String(link.dataset.tab === id))),
  };
}

/** The place where a piece of work says how it goes, and why it was refused. */
export class Status {
  element = h('div', 'status');
  #runs = 0;

  clear() {
    this.#runs++;
    fill(this.element);
  }

  /**
   * @param {string} doing
   * @param {() => Promise<{text?: string, notes?: string[]}>} work
   * @returns {Promise<boolean>} whether it succeeded
   */
  async run(doing, work) {
    const run = ++this.#runs;
    const dismiss = () => iconButton('close', 'Dismiss', () => this.clear());
    const show = (/** @type {HTMLElement[]} */ ...notices) => {
      notices[0]?.append(dismiss());
      fill(this.element, ...notices);
    };
    fill(this.element, notice('busy', doing));
    try {
      const {text, notes = []} = await work();
      if (run === this.#runs) show(...(text ? [notice('done', text)] : []), ...notes.map(note => notice('warning', note)));
      return true;
    } catch (error) {
      // A refusal is never passed over, even if the user has gone elsewhere.
      if (this.element.isConnected || this === pageStatus) show(notice('error', messageOf(error)));
      else void pageStatus.run(doing, () => Promise.reject(new Error(`${capitalized(doing)} ${messageOf(error)}`)));
      return false;
    }
  }
}

/** For work that belongs to no one view. */
export const pageStatus = new Status();

/**
 * A bar between two panes, which sets the width of the one before it.
 * @param {HTMLElement} pane
 */
export function divider(pane) {
  const resize = (/** @type {number} */ width) => {
    pane.style.flex = `0 0 ${Math.max(160, Math.min(width, (pane.parentElement?.clientWidth ?? 0) - 240))}px`;
  };
  const bar = h('div', {class: 'divider', role: 'separator', 'aria-orientation': 'vertical'});
  bar.addEventListener('pointerdown', event => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener('pointermove', event => {
    if (bar.hasPointerCapture(event.pointerId)) resize(event.clientX - pane.getBoundingClientRect().left);
  });
  return bar;
}

/**
 * Shows an old text and a new one, with the part between their common ends marked.
 * @type {(before: string, after: string, lead?: number) => [Child[], Child[]]} lead is the most that is kept before the mark
 */
export function difference(before, after, lead = Infinity) {
  const [a, b] = [before, after].map(text => text.match(/[\w.]+|[^]/gu) ?? []);
  let start = 0;
  let end = 0;
  while (start < Math.min(a.length, b.length) && a[start] === b[start]) start++;
  while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
  const common = a.slice(0, start).join('');
  const head = common.length > lead ? `…${common.slice(-lead)}` : common;
  /** @type {(words: string[], tag: 'del' | 'ins') => Child[]} */
  const marked = (words, tag) =>
    [head, words.length > start + end && h(tag, {}, words.slice(start, words.length - end).join('')), words.slice(words.length - end).join('')];
  return [marked(a, 'del'), marked(b, 'ins')];
}
