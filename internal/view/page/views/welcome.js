// What is shown before a file is chosen: the steps from a game to a mod.

import {get} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {count, legible, size} from '../lib/format.js';
import {openFiles, session} from '../lib/session.js';
import {chooseFiles} from '../lib/transfer.js';
import {button, pageStatus} from '../lib/widgets.js';
import {choose, chooseFolder, folderButton} from './folders.js';

/** @type {(role: import('../lib/session.js').Role, name: import('../lib/dom.js').IconName, title: string, purpose: string, more?: HTMLElement) => HTMLElement} */
function setting(role, name, title, purpose, more) {
  const folder = session[role];
  const isNext = role === 'game' && !folder && session.files === 0;
  return h('li', folder ? 'chosen' : '', icon(folder ? 'check' : name),
    h('div', {}, h('strong', {}, folder ? `${title}: ${legible(folder.name)}` : title), h('span', 'detail', folder ? legible(folder.path) : purpose), more),
    button(undefined, folder ? 'Change…' : 'Choose…', () => chooseFolder(role), {class: isNext ? 'button primary' : 'button', id: `choose-${role}`}));
}

export function welcomeView() {
  const installed = h('div', 'installed');
  const offer = (/** @type {import('../lib/session.js').Folder} */ game) =>
    folderButton(game, () => pageStatus.run('Looking through the files…', () => choose('game', game.path).then(() => ({}))), 'game');
  if (!session.game) get('steam').then(games => fill(installed, ...games.map(offer)), () => {}); // the dialog tells of a failure
  const lead = session.files > 0
    ? `${count(session.files, 'file')}${session.title && ` in ${session.title}`}. Choose one on the left, or find something in all of them.`
    : 'For Sonic games on the Hedgehog Engine, Mass Effect, and Arcane Legends.';
  const element = h('div', 'welcome', h('div', {},
    h('h1', {}, session.files > 0 ? 'Choose a file' : 'Make a mod'),
    h('p', 'lead', lead),
    session.files === 0 && session.title && h('p', 'lead', `There is no game file in ${session.title}.`),
    h('ul', 'settings',
      setting('game', 'game', 'Game', 'Lists its files and its mods. It is only read.', installed),
      setting('mod', 'mod', 'Your mod', 'The one folder that changes are saved in.'),
      setting('types', 'properties', 'Templates', 'Optional. They name the parameters of Sonic games.')),
    h('div', 'drop-zone',
      icon('upload'),
      h('strong', {}, 'Or drop files or a folder anywhere on this page'),
      h('div', 'bar', button('file', 'Open files…', () => chooseFiles(openFiles, true)), button('folder', 'Open a folder…', () => chooseFolder('open'))),
      h('p', {}, `Drop a .pac together with its .pac.000 files. Up to ${size(session.uploadLimit)} in all.`)),
    h('p', 'lead', 'Nothing leaves this computer. Unsaved changes are kept, even if kdump ends.')));
  return {element};
}
