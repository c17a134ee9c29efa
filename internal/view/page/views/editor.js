// The editor of one value, of whatever kind. What is typed in it is applied when the user goes elsewhere.

import {askFor} from '../lib/dialog.js';
import {fill, h} from '../lib/dom.js';
import {legible} from '../lib/format.js';
import {change, typed, watchTyping} from '../lib/pending.js';
import {here, href, move} from '../lib/place.js';
import {button, wayButtons} from '../lib/widgets.js';
import {form} from './table.js';

/**
 * @typedef {object} Value
 * @property {string} key
 * @property {string} label
 * @property {number} depth
 * @property {string} type
 * @property {string} value
 * @property {string} in what the node above holds
 * @property {string} [holds] "items", "keys" or "fields"
 * @property {number} [parts]
 * @property {boolean} [isOpen]
 * @property {boolean} [isText]
 * @property {boolean} [isRaw]
 * @property {boolean} [isCut]
 * @property {boolean} [isReadOnly]
 * @property {boolean} [isAbsent]
 * @property {string} [note]
 * @property {string} [description]
 * @property {string[]} [choices]
 * @property {import('../lib/place.js').Place} [link]
 * @property {boolean} [changed]
 */
/** @typedef {import('./table.js').Part} Part */

/** @param {import('../lib/pending.js').Taken} taken */
const goToResult = ({to}) => to && move({member: to.member || undefined, key: to.key, within: undefined}, true);

/**
 * Asks for a new part of the node at a key.
 * @type {(part: Part, key: string, holds: string) => void}
 */
export function addTo({source, isDialogue}, key, holds) {
  const value = {label: isDialogue ? 'Text' : 'Value', isOptional: true};
  if (holds === 'items') {
    askFor(`Add an item to ${key}`, 'Add', [value], ([text], allowed) => change('set', {...source, ...allowed, key, append: true}, text).then(goToResult));
    return;
  }
  const name = {label: holds === 'keys' || isDialogue ? 'Key' : 'Name', hint: holds === 'fields' && !isDialogue ? 'such as DrawScale, or Location.X' : ''};
  askFor(key ? `Add to ${key}` : 'Add a value', 'Add', [name, value],
    ([step, text], allowed) => change('set', {...source, ...allowed, key, name: step.trim()}, text).then(goToResult));
}

/** @type {(row: Value, isProse: boolean) => HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} */
function fieldFor({key, value, type, choices, isText}, isProse) {
  const attributes = {'aria-label': `Value of ${key}`, id: 'value'};
  const options = choices ?? (/bool/i.test(type) ? ['false', 'true'] : []);
  if (options.includes(value)) return h('select', attributes, ...options.map(option => h('option', {value: option}, option)));
  if (isText && isProse || /[\r\n]/.test(value)) return h('textarea', {...attributes, rows: 3, dir: 'auto'});
  return h('input', {...attributes, type: 'text', spellcheck: 'false', autocomplete: 'off', list: options.length > 0 && 'choices'});
}

export class Editor {
  element = h('div', 'editor');
  /** What it was made for, so that typing goes on while that stays the same. */
  #shown = '';
  /** @type {() => Promise<boolean>} */
  #apply = async () => true;
  #part;
  #status;

  /** @param {Part} part @param {import('../lib/widgets.js').Status} status @param {AbortSignal} signal */
  constructor(part, status, signal) {
    this.#part = part;
    this.#status = status;
    watchTyping(() => (signal.aborted ? Promise.resolve(true) : this.#apply()));
    signal.addEventListener('abort', () => this.#apply());
  }

  focus() {
    const field = this.element.querySelector('#value');
    if (field instanceof HTMLInputElement) field.select();
    if (field instanceof HTMLElement) field.focus();
  }

  /**
   * @param {Value | undefined} row
   * @param {HTMLElement} list gets the focus back
   */
  show(row, list) {
    if (JSON.stringify(row ?? null) === this.#shown) return;
    this.#shown = JSON.stringify(row ?? null);
    const hadFocus = this.element.contains(document.activeElement);
    void this.#apply();
    this.#apply = async () => true;
    fill(this.element, row && this.#form(row));
    if (hadFocus) list.focus();
  }

  /** @param {Value} row */
  #form(row) {
    const {source, isDialogue} = this.#part;
    const {key, holds} = row;
    const isFixed = this.#part.isReadOnly || row.isReadOnly;
    const isStringID = isDialogue && /^\d+( |$)/.test(key);
    const {field, apply} = holds ? {field: undefined, apply: async () => true} : this.#field(row, Boolean(isFixed || row.isCut));
    this.#apply = apply;
    const remove = () => {
      typed.delete(JSON.stringify([source, key]));
      return this.#status.run('Removing…', allowed => change('remove', {...source, ...allowed, key}));
    };
    /** @type {(name: string, allowed: import('../lib/api.js').Query) => Promise<{}>} */
    const clone = (name, allowed) => change('clone', {...source, ...allowed, key, name}).then(goToResult).then(() => ({}));
    const duplicate = () => (row.in === 'items'
      ? this.#status.run('Copying…', allowed => clone('', allowed))
      : askFor(`Duplicate ${holds && row.value || key}`, 'Duplicate', [{label: 'Name of the copy', isOptional: true}], ([name], allowed) => clone(name.trim(), allowed)));
    const isItem = row.in === 'items' || row.in === 'keys' && holds;
    return form(() => apply(true),
      h('div', 'bar', h('strong', 'key', legible(key)), row.type && h('span', 'tag', row.type),
        row.link && h('a', {href: href({file: source.file, view: here().view, ...row.link})}, 'Go there'),
        isStringID && h('a', {href: href({view: 'find', mode: 'uses', q: parseInt(key)})}, 'What uses it'),
        h('span', 'grow'),
        !isFixed && holds && button('plus', holds === 'items' ? 'Add an item' : 'Add', () => addTo(this.#part, key, holds), {class: 'button plain', id: 'add-to'}),
        !isFixed && isItem && button('copy', 'Duplicate', duplicate, {class: 'button plain', id: 'duplicate'}),
        !isFixed && !row.isAbsent && button('remove', 'Remove', remove, {class: 'button plain', id: 'unset'})),
      row.description && h('p', 'detail description', row.description),
      row.note && h('q', {}, row.note),
      row.isRaw && h('p', 'bar detail', 'Its type is not known. The game’s classes or a template may tell it.', ...wayButtons(['game', 'types'])),
      row.isCut && h('p', 'detail', 'It is too long to edit here. Download the CSV, change it there, and import it.'),
      field && h('div', 'bar entry', field, row.choices && h('datalist', {id: 'choices'}, ...row.choices.map(value => h('option', {value}))),
        !isFixed && !row.isCut && h('button', {class: 'button primary', title: field instanceof HTMLTextAreaElement ? 'Ctrl+Enter' : 'Enter'}, 'Apply')));
  }

  /** @type {(row: Value, isFixed: boolean) => {field: HTMLElement, apply: (isAsked?: boolean) => Promise<boolean>}} */
  #field(row, isFixed) {
    const {source, isDialogue} = this.#part;
    const address = JSON.stringify([source, row.key]);
    const field = fieldFor(row, isDialogue);
    field.value = row.value;
    const untouched = field.value;
    field.value = typed.get(address) ?? untouched;
    field.toggleAttribute(field instanceof HTMLSelectElement ? 'disabled' : 'readonly', isFixed);
    // What was refused before is sent again only on request.
    let sent = {text: field.value, went: Promise.resolve(field.value === untouched)};

    const apply = (isAsked = false) => {
      const text = field.value;
      if (isFixed || !typed.has(address) && !isAsked) return Promise.resolve(true);
      if (text === sent.text && (!isAsked || this.#status.isBusy || !typed.has(address) && !row.isAbsent)) return sent.went;
      // A text area has only \n, so the line's own kind of break is put back.
      const value = text === untouched ? row.value : text.replaceAll('\n', row.value.includes('\r\n') ? '\r\n' : '\n');
      const went = this.#status.run(`Changing ${row.key}…`, async allowed => {
        const taken = await change('set', {...source, ...allowed, key: row.key}, value);
        if (typed.get(address) === text) typed.delete(address);
        if (taken.to && taken.to.member !== (source.member ?? '') && taken.to.member) goToResult(taken);
        return taken;
      });
      sent = {text, went};
      return went;
    };
    field.addEventListener('input', () => (field.value === untouched ? typed.delete(address) : typed.set(address, field.value)));
    field.addEventListener('blur', () => document.hasFocus() && apply()); // not for a look at another window
    field.addEventListener('keydown', event => {
      if (!(event instanceof KeyboardEvent)) return;
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void apply(true);
      if (event.key !== 'Escape') return;
      typed.delete(address);
      field.value = untouched;
    });
    return {field, apply};
  }
}
