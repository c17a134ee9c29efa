// A table of dialogue.

import {h} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {change} from '../lib/pending.js';
import {href} from '../lib/place.js';
import {replaceMember} from '../lib/session.js';
import {chooseFiles, download} from '../lib/transfer.js';
import {breakable, button} from '../lib/widgets.js';
import {form, tableView} from './table.js';

/** @typedef {{key: string, value: string, changed?: boolean}} Line */

/**
 * Sets control sequences and tags apart from the words.
 * @param {string} text
 */
const spoken = text => text.slice(0, 600).split(/(\{[^{}]*\}|<[^<>]*>|\r?\n)/).map((part, i) =>
  (i % 2 === 0 ? part : h('span', 'control', part.endsWith('\n') ? '↵ ' : part)));

/** @type {(archive: import('./file.js').Archive, member: string | undefined, signal: AbortSignal) => import('../lib/slot.js').View} */
export function dialogueView(archive, member, signal) {
  const source = {file: archive.name, member};
  const hasStringIDs = archive.isPackage || !archive.hasMembers;

  /** @type {(line: Line, status: import('../lib/widgets.js').Status) => HTMLElement} */
  function editor({key, value: text}, status) {
    const area = h('textarea', {rows: 4, dir: 'auto', 'aria-label': `Text of ${key}`, readonly: Boolean(archive.readOnly)});
    area.value = text;
    const untouched = area.value;
    // A text area has only \n, so the line's own kind of break is put back.
    const typed = () => (area.value === untouched ? text : area.value.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'));
    const apply = () => status.run('Changing the line…', () => change('line', {...source, key}, typed()));
    area.addEventListener('keydown', event => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void apply();
    });
    return form(apply, area, h('div', 'bar',
      h('strong', 'key', key),
      hasStringIDs && h('a', {href: href({view: 'find', mode: 'uses', q: parseInt(key)})}, 'What uses it'),
      h('span', 'grow'),
      !archive.readOnly && h('span', 'detail', 'Ctrl+Enter'),
      !archive.readOnly && h('button', 'button primary', 'Apply')));
  }

  const view = tableView({
    name: 'dialogue', source, rowHeight: 48, headings: [hasStringIDs ? 'String id' : 'Key', 'Text'], none: 'This table has no lines',
    render: (/** @type {Line} */ line) => [
      h('span', {class: 'key', title: line.key}, ...breakable(line.key)),
      line.value ? h('span', {class: 'line', dir: 'auto'}, ...spoken(line.value)) : h('span', 'absent', 'empty'),
    ],
    editor,
    summary: total => count(total, 'line'),
    tools: ({status}) => [
      button('download', 'CSV', () => status.run('Writing the table…', () => download('csv', source)), {id: 'csv', title: 'Download the table for a spreadsheet'}),
      !archive.readOnly && button('upload', 'Import', () => chooseFiles(files => replaceMember(status, source, files)), {title: 'Take lines from CSV, JSON Lines or XML'}),
    ],
  }, signal);
  view.element.classList.toggle('numbered', hasStringIDs);
  return view;
}
