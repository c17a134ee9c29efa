// The frame of the page: the top bar, the list of files, and the view that the place names.

import {messageOf} from '../lib/api.js';
import {fill, h, icon} from '../lib/dom.js';
import {baseName} from '../lib/format.js';
import {changes, onChanges, refreshChanges} from '../lib/pending.js';
import {go, here, href} from '../lib/place.js';
import {openFiles, refreshSession, session, sessionEvents} from '../lib/session.js';
import {Slot} from '../lib/slot.js';
import {chooseFiles, onDrop, watchDrops} from '../lib/transfer.js';
import {button, divider, failure, iconButton, loading, pageStatus} from '../lib/widgets.js';
import {changesView} from './changes.js';
import {compareView} from './compare.js';
import {fileView} from './file.js';
import {sidebar} from './files.js';
import {findView} from './find.js';
import {showKeys, watchKeys} from './keys.js';
import {welcomeView} from './welcome.js';

const main = new Slot();
const body = h('div', 'body', loading('Looking through the files…'));
const search = h('input', {type: 'search', id: 'search', placeholder: 'Find in all files', 'aria-label': 'Find in all files', spellcheck: 'false'});
const compareLink = h('a', {class: 'button plain', 'data-view': 'compare'}, icon('compare'), 'Compare');
const changesLink = h('a', {class: 'button plain', 'data-view': 'changes', href: href({view: 'changes'})});

function topBar() {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go({...(here().view === 'find' ? here() : {}), view: 'find', q: search.value, hit: undefined});
  };
  return h('header', 'top',
    iconButton('sidebar', 'Show or hide the files', () => body.classList.toggle('alone')),
    h('a', {class: 'brand', href: '#'}, h('img', {src: 'icon.svg', alt: ''}), 'kdump'),
    h('form', {role: 'search', onsubmit}, h('label', 'field', icon('search'), search, h('kbd', {}, '/'))),
    button('folder', 'Open', () => chooseFiles(openFiles, true), {class: 'button plain', title: 'Open more files'}),
    compareLink,
    changesLink,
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
  fill(changesLink, icon('edit'), 'Changes', changes.length > 0 && h('span', 'count changed', String(changes.length)));
}

/** @type {Record<string, (signal: AbortSignal) => import('../lib/slot.js').View>} */
const views = {find: findView, compare: compareView, changes: changesView};

/** @param {import('../lib/slot.js').View} files */
function follow(files) {
  const place = here();
  const {view = '', file} = place;
  if (!view && !file && session.files === 1) {
    go({file: session.first}, true);
    return;
  }
  const isOwn = Object.hasOwn(views, view);
  if (isOwn) void main.show([view], place, views[view]);
  else if (file) void main.show(['file', file], place, signal => fileView(file, signal));
  else void main.show(['welcome', session.files], place, welcomeView);
  files.update?.(place);
  if (view === 'find') search.value = place.q ?? '';
  compareLink.href = href({view: 'compare', a: place.a ?? file, b: place.b});
  for (const link of [compareLink, changesLink]) link.setAttribute('aria-current', String(link.dataset.view === view));
  document.title = [place.member, isOwn ? view : file, 'kdump'].flatMap(name => (name ? baseName(name) : [])).join(' · ');
}

async function start() {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
  pageStatus.element.classList.add('floating');
  document.body.append(topBar(), body, pageStatus.element, watchDrops(openFiles));
  onDrop(document.body, 'Drop to open', openFiles);
  showChangeCount();
  onChanges(showChangeCount);
  await Promise.all([refreshSession(), refreshChanges()]);

  const files = sidebar();
  const fitSidebar = () => body.classList.toggle('alone', session.files < 2);
  fitSidebar();
  sessionEvents.addEventListener('change', fitSidebar);
  fill(body, files.element, divider(files.element), h('main', {}, main.element));
  addEventListener('hashchange', () => follow(files));
  addEventListener('focus', () => refreshChanges().catch(() => {})); // another tab may have made some; the next request tells of a failure
  watchKeys(search);
  follow(files);
}

start().catch(error => fill(body, failure(messageOf(error))));
