// An export's properties.

import {h} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {change} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {button, fullName, rowLink} from '../lib/widgets.js';
import {form, tableView} from './table.js';

/**
 * @typedef {object} Property
 * @property {string} key
 * @property {string} type
 * @property {string} value
 * @property {boolean} [isRaw]
 * @property {boolean} [isCut]
 * @property {string} [export]
 * @property {string} [import]
 * @property {string} [line]
 * @property {boolean} [changed]
 */
/** @typedef {import('../lib/widgets.js').Status} Status */

/** @type {(archive: import('./file.js').Archive, member: string, signal: AbortSignal) => import('../lib/slot.js').View} */
export function propertiesView(archive, member, signal) {
  const file = archive.name;
  const source = {file, member};

  /** @param {Property} property */
  function targetOf(property) {
    if (property.export) return {file, member: property.export};
    return property.import ? {file, view: 'study', field: property.import} : undefined;
  }

  /** @param {Property} property */
  function valueOf(property) {
    const target = targetOf(property);
    const text = property.value.slice(0, 300);
    if (target) return h('span', 'value', rowLink(target, fullName(text, '.')));
    const tone = property.isRaw || text === 'None' ? 'absent' : /^-?\d/.test(text) ? 'number' : text.startsWith('"') ? 'text' : '';
    return h('span', 'value', h('span', tone, text), property.line && h('q', {title: property.line}, property.line));
  }

  /** @type {(label: string, value?: string) => HTMLInputElement} */
  const field = (label, value) => h('input', {type: 'text', 'aria-label': label, placeholder: label, spellcheck: 'false', autocomplete: 'off', value});
  /** @type {(status: Status, key: string, value: string) => unknown} */
  const set = (status, key, value) => status.run('Changing the property…', () => change('property', {...source, key}, value));

  /** @type {(property: Property, status: Status) => HTMLElement} */
  function editor(property, status) {
    const {key, type, line, isCut, isRaw} = property;
    const value = field('Value', property.value);
    const target = targetOf(property);
    const remove = () => status.run('Removing the property…', () => change('property', {...source, key, unset: true}));
    value.readOnly = Boolean(archive.readOnly || isCut);
    return form(() => value.readOnly || set(status, key, value.value),
      h('div', 'bar', h('strong', 'key', key), h('span', 'tag', type), target && h('a', {href: href(target)}, 'Go to the object')),
      line && h('q', {}, line),
      isRaw && h('p', 'detail', 'Its type is not known. With the game given to --game, it may be.'),
      isCut && h('p', 'detail', 'It is too long to edit here. kdump edit --props takes it.'),
      h('div', 'bar', value,
        !archive.readOnly && button(undefined, 'Remove', remove, {title: 'Remove it, which brings back its default', id: 'unset'}),
        !value.readOnly && h('button', 'button primary', 'Apply')));
  }

  /** @param {Status} status */
  function newProperty(status) {
    const [key, value] = [field('Property, such as Location.X'), field('Value')];
    return form(() => set(status, key.value.trim(), value.value),
      h('div', 'bar', h('strong', {}, 'Add a property or an element')),
      h('div', 'bar', key, value, h('button', 'button primary', 'Add')));
  }

  return tableView({
    name: 'properties', source, rowHeight: 28, headings: ['Property', 'Value', 'Type'], none: 'This export has no properties',
    render: (/** @type {Property} */ property) =>
      [fullName(property.key, '.'), valueOf(property), h('span', 'type', property.isRaw ? `${property.type}, raw` : property.type)],
    editor,
    summary: total => count(total, 'value'),
    tools: ({show, status}) => [!archive.readOnly && button('plus', 'Add', () => show(newProperty(status)), {id: 'add'})],
  }, signal);
}
