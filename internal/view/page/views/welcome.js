// What is shown before a file is chosen.

import {h, icon} from '../lib/dom.js';
import {count, size} from '../lib/format.js';
import {openFiles, session} from '../lib/session.js';
import {chooseFiles} from '../lib/transfer.js';
import {button} from '../lib/widgets.js';

/** @type {[import('../lib/dom.js').IconName, string, string][]} */
const abilities = [
  ['picture', 'Swap a texture', 'See each picture, and drop in your own.'],
  ['dialogue', 'Change a line', 'Read and edit dialogue and properties.'],
  ['compare', 'See what a mod does', 'Compare two files, down to a single value.'],
  ['bytes', 'Study the bytes', 'Every field, beside its hex.'],
];

export function welcomeView() {
  const lead = session.files > 0
    ? `${count(session.files, 'file')}${session.title && ` in ${session.title}`}. Choose one on the left, or find something in all of them.`
    : 'Hedgehog Engine PAC archives, Mass Effect packages, talk tables and DLC, and Arcane Legends PAK.';
  const element = h('div', 'welcome', h('div', {},
    h('h1', {}, session.files > 0 ? 'Choose a file' : 'Open a game file'),
    h('p', 'lead', lead),
    session.files === 0 && session.title && h('p', 'lead', `There is none in ${session.title}.`),
    h('div', 'drop-zone',
      icon('upload'),
      h('strong', {}, 'Drop files or a folder anywhere on this page'),
      button(undefined, 'Choose files…', () => chooseFiles(openFiles, true), {class: 'button primary'}),
      h('p', {}, `Drop a .pac together with its .pac.000 files, and a package with its .tfc. Up to ${size(session.uploadLimit)} in all.`)),
    h('ul', 'abilities', ...abilities.map(([name, title, text]) => h('li', {}, icon(name), h('strong', {}, title), h('span', {}, text)))),
    h('p', 'lead', 'Nothing leaves this computer, and your files are never written to: Save downloads a changed copy.')));
  return {element};
}
