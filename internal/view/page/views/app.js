// The frame of the page: the top bar, the list of files, and the view that the place names.

import {messageOf, post} from '../lib/api.js';
import {askFor} from '../lib/dialog.js';
import {fill, h, icon} from '../lib/dom.js';
import {baseName, legible} from '../lib/format.js';
import {changes, countSteps, onChanges, refreshChanges} from '../lib/pending.js';
import {go, here, href} from '../lib/place.js';
import {openFiles, refreshSession, session, sessionEvents} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {chooseFiles, onDrop, watchDrops} from '../lib/transfer.js';
import {button, divider, failure, iconButton, loading, pageStatus, ways} from '../lib/widgets.js';
import {changesView} from './changes.js';
import {compareView} from './compare.js';
import {fileView} from './file.js';
import {sidebar} from './files.js';
import {findView} from './find.js';
import {chooseFolder, saveMod} from './folders.js';
import {redoHere, showKeys, undoHere, watchKeys} from './keys.js';
import {modsView} from './mods.js';
import {welcomeView} from './welcome.js';

const askForStruct = () => askFor('Read the parameters as', 'Choose', [{label: 'Name of the struct', isOptional: true}], async ([name]) => {
  await post('struct', {file: here().file, name: name.trim()});
  await refreshChanges(true);
});

Object.assign(ways, /** @type {typeof ways} */ ({
  game: {label: 'Choose the game…', take: then => chooseFolder('game', then)},
  types: {label: 'Choose templates…', take: then => chooseFolder('types', then)},
  mod: {label: 'Choose the mod…', take: then => chooseFolder('mod', then)},
  merged: {label: 'Choose the folder…', take: then => chooseFolder('merged', then)},
  open: {label: 'Open a folder…', take: () => chooseFolder('open')},
  struct: {label: 'Choose the struct…', take: askForStruct},
  supply: {label: 'Choose that file…', take: () => chooseFiles(openFiles, true)},
  changes: {label: 'Show the changes', take: () => go({view: 'changes'})},
  mods: {label: 'Show the mods', take: () => go({view: 'mods'})},
}));

const main = new Slot();
const body = h('div', 'body', loading('Looking through the files…'));
const search = h('input', {type: 'search', id: 'search', placeholder: 'Find in all files', 'aria-label': 'Find in all files', spellcheck: 'false'});
const compareLink = h('a', {class: 'button plain', 'data-view': 'compare'}, icon('compare'), 'Compare');
const changesLink = h('a', {class: 'button plain', 'data-view': 'changes', href: href({view: 'changes'})});
const modsLink = h('a', {class: 'button plain', 'data-view': 'mods', href: href({view: 'mods'})}, icon('mod'), 'Mods');
const foldersLink = h('a', {class: 'button plain folders-link', 'data-view': 'start', href: href({view: 'start'}), title: 'Choose the game, templates and your mod'});
const undoButton = iconButton('undo', 'Undo (Ctrl+Z)', undoHere);
const redoButton = iconButton('redo', 'Redo (Ctrl+Shift+Z)', redoHere);
const saveButton = button(undefined, 'Save mod', saveMod, {class: 'button primary', id: 'save-mod'});

function topBar() {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go({...(here().view === 'find' && here().mode !== 'uses' ? here() : {}), view: 'find', q: search.value, hit: undefined});
  };
  return h('header', 'top',
    iconButton('sidebar', 'Show or hide the files', () => body.classList.toggle('alone')),
    h('a', {class: 'brand', href: '#'}, h('img', {src: 'icon.svg', alt: ''}), 'kdump'),
    foldersLink,
    h('form', {role: 'search', onsubmit}, h('label', 'field', icon('search'), search, h('kbd', {}, '/'))),
    modsLink, compareLink, changesLink, undoButton, redoButton, saveButton,
    iconButton('theme', 'Light or dark', switchTheme),
    iconButton('help', 'Keys', showKeys));
}

function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const theme = (document.documentElement.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  document.documentElement.dataset.theme = theme === system ? '' : theme;
  localStorage.setItem('theme', document.documentElement.dataset.theme);
}

function showChangeCount() {
  const steps = countSteps();
  fill(changesLink, icon('edit'), 'Changes', steps > 0 && h('span', 'count changed', String(steps)));
  undoButton.disabled = steps === 0;
  redoButton.disabled = !changes.canRedo;
  saveButton.classList.toggle('idle', steps === 0);
}

/** @type {Record<string, (signal: AbortSignal) => import('../lib/slot.js').View | Promise<import('../lib/slot.js').View>>} */
const views = {find: findView, compare: compareView, changes: changesView, mods: modsView, start: welcomeView};

/** @param {import('../lib/slot.js').View} files */
function follow(files) {
  const place = here();
  const {view = '', file} = place;
  if (!view && !file && session.files === 1) {
    go({file: session.first}, true);
    return;
  }
  const isOwn = Object.hasOwn(views, view);
  if (isOwn) void main.show([view, session.generation, view === 'start' && session.files], place, views[view]);
  else if (file) void main.show(['file', file, session.generation], place, signal => fileView(file, signal));
  else void main.show(['welcome', session.files, session.generation], place, welcomeView);
  files.update?.(place);
  if (view === 'find') search.value = place.q ?? '';
  compareLink.href = href({view: 'compare', a: place.a ?? file, b: place.b});
  for (const link of [foldersLink, modsLink, compareLink, changesLink]) link.setAttribute('aria-current', String(link.dataset.view === view));
  const chosen = [session.game, session.mod].flatMap(folder => (folder ? legible(folder.name) : []));
  fill(foldersLink, icon('game'), h('span', 'grow', chosen.join(' › ') || 'Game and mod'));
  document.title = [place.member, isOwn ? view : file, 'kdump'].flatMap(name => (name ? legible(baseName(name)) : [])).join(' · ');
}

async function start() {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
  pageStatus.element.classList.add('floating');
  document.body.append(topBar(), body, pageStatus.element, watchDrops(openFiles));
  onDrop(document.body, 'Drop to open', openFiles);
  showChangeCount();
  onChanges(showChangeCount);
  await refreshSession();

  const files = sidebar();
  const fitSidebar = () => body.classList.toggle('alone', session.files < 2);
  fitSidebar();
  sessionEvents.addEventListener('change', () => {
    fitSidebar();
    follow(files);
  });
  fill(body, files.element, divider(files.element), h('main', {}, main.element));
  addEventListener('hashchange', () => follow(files));
  addEventListener('focus', () => refreshChanges().catch(() => {})); // another tab may have made some; the next request tells of a failure
  watchKeys(search);
  follow(files);
}

start().catch(error => fill(body, failure(messageOf(error))));
