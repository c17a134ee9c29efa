// The small parts that the views share.

import {messageOf, waysOf} from './api.js';
import {fill, h, icon, settled} from './dom.js';
import {capitalized, legible} from './format.js';
import {href} from './place.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./dom.js').IconName} IconName */

/**
 * The second click of a double click does nothing, since by then another row's button may be in this one's place.
 * @type {(name: IconName | undefined, label: string, onclick: () => unknown, more?: import('./dom.js').Attributes) => HTMLButtonElement}
 */
export const button = (name, label, onclick, more = {}) =>
  h('button', {type: 'button', class: 'button', onclick: event => event.detail > 1 || onclick(), ...more}, name && icon(name), label && h('span', {}, label));

/**
 * The ways out of a problem, by the names that the server has for them. One without `take` asks again, with its name as a parameter.
 * @type {Record<string, {label: string, take?: (then?: () => unknown) => unknown}>}
 */
export const ways = {anyway: {label: 'Do it anyway'}, overwrite: {label: 'Lose those changes'}, here: {label: 'Import them here'}};

/** @type {(names: string[], again?: (allowed: import('./api.js').Query) => unknown) => HTMLElement[]} */
export const wayButtons = (names, again) => names.filter(name => ways[name]?.take ?? again).map(name => {
  const {label, take} = ways[name];
  return button(undefined, label, () => (take ? take(again && (() => again({}))) : again?.({[name]: true})), {'data-way': name});
});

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

/** @type {(message: string, wayNames?: string[]) => HTMLElement} */
export const failure = (message, wayNames = []) =>
  h('div', {class: 'state failed', role: 'alert'}, icon('alert'), h('h2', {}, 'This cannot be shown'), h('p', {}, message), h('div', 'ways', ...wayButtons(wayNames)));

/** @type {(tone: 'error' | 'warning' | 'done' | 'busy', ...children: Child[]) => HTMLElement} */
export function notice(tone, ...children) {
  const mark = tone === 'busy' ? h('span', 'spinner') : icon(tone === 'done' ? 'check' : 'alert');
  return h('div', {class: `notice ${tone}`, role: tone === 'error' ? 'alert' : 'status'}, mark, h('div', {}, ...children));
}

/** @type {(tone: 'error' | 'warning', problem: import('./api.js').Problem, again?: (allowed: import('./api.js').Query) => unknown) => HTMLElement} */
export function problemNotice(tone, problem, again) {
  const element = notice(tone, problem.error);
  element.append(...wayButtons(problem.ways, again));
  return element;
}

/**
 * A name that gives way in its middle, since its end tells it from its neighbours: x_de.pac, x_nrm.dds.
 * @param {string} name
 */
export function shortName(name) {
  const [, head, tail] = /^(.*?)(.{0,8}(?:\.[^.]{1,4})?)$/su.exec(legible(name)) ?? [];
  return h('span', 'base', h('span', {}, head), h('span', {}, tail));
}

/**
 * Lets a name wrap after its underscores, rather than within a word.
 * @param {string} name
 */
export const breakable = name => legible(name.slice(0, 200)).split(/(?<=[_/])/).flatMap(part => [part, h('wbr')]);

/**
 * A whole name, whose folders give way first where room is short.
 * @type {(name: string, separator?: string, suffix?: string) => HTMLElement} the suffix, if it has it, matters even less
 */
export function fullName(name, separator = '/', suffix = '') {
  const cut = name.lastIndexOf(separator) + 1;
  const end = name.length - (name.endsWith(suffix) ? suffix.length : 0);
  return h('span', {class: 'name', title: legible(name)},
    h('span', 'folder', h('bdi', {}, legible(name.slice(0, cut)))), shortName(name.slice(cut, end)), h('span', 'suffix', legible(name.slice(end))));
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

/** @typedef {{text?: string, notes?: import('./api.js').Problem[], action?: HTMLElement}} Outcome */

/** The place where a piece of work says how it goes, and why it was refused. */
export class Status {
  element = h('div', 'status');
  #runs = 0;
  #running = 0;

  get isBusy() {
    return this.#running > 0;
  }

  clear() {
    this.#runs++;
    fill(this.element);
  }

  /** Returns a status below this one, for an answer of its own. */
  further() {
    const below = new Status();
    this.element.append(below.element);
    return below;
  }

  /**
   * @param {string} doing
   * @param {(allowed: import('./api.js').Query) => Promise<Outcome>} work is done again if the user takes a way out of its refusal
   * @param {import('./api.js').Query} [allowed] what the user has agreed to so far
   * @returns {Promise<boolean>} whether it succeeded
   */
  async run(doing, work, allowed = {}) {
    const run = ++this.#runs;
    fill(this.element, notice('busy', doing));
    this.#running++;
    try {
      const {text, notes = [], action} = await work(allowed);
      const done = text ? [notice('done', text)] : [];
      if (action) done[0]?.append(action);
      if (run === this.#runs) this.#show(...done, ...notes.map(note => problemNotice('warning', note)));
      return true;
    } catch (error) {
      // A refusal is never passed over, even if the user has gone elsewhere.
      const status = this.element.isConnected ? this : pageStatus;
      const problem = {error: status === this ? messageOf(error) : `${capitalized(doing)} ${messageOf(error)}`, ways: waysOf(error)};
      status.#show(problemNotice('error', problem, more => status.run(doing, work, {...allowed, ...more})));
      return false;
    } finally {
      this.#running--;
    }
  }

  /** @param {HTMLElement[]} notices */
  #show(...notices) {
    notices[0]?.append(iconButton('close', 'Dismiss', () => this.clear()));
    fill(this.element, ...notices);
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
