// Files on their way in and out.

import {post, url} from './api.js';
import {h} from './dom.js';

/** @type {(address: string, name?: string) => void} */
export const startDownload = (address, name) => h('a', {href: address, download: name ?? true}).click();

/**
 * Has the server make a file, and then has the browser fetch it.
 * @param {'save' | 'extract' | 'pictures' | 'export'} job
 * @param {import('./api.js').Query} query
 */
export async function download(job, query) {
  /** @type {{id: string, name: string, notes: import('./api.js').Problem[]}} */
  const {id, name, notes} = await post(job, query);
  startDownload(url('download', {id}));
  return {text: `${name} is in your downloads.`, notes};
}

/**
 * Opens the system's dialog, which is the keyboard's way to drop a file.
 * @type {(take: (files: File[]) => unknown, multiple?: boolean) => void}
 */
export function chooseFiles(take, multiple = false) {
  const input = h('input', {type: 'file', multiple});
  input.addEventListener('change', () => input.files?.length && take([...input.files]));
  input.click();
}

/** @typedef {{hint: string, take: (files: File[]) => unknown}} DropTarget */

/** @type {WeakMap<EventTarget, DropTarget>} */
const targets = new WeakMap();

/**
 * Of targets that lie in one another, the innermost gets the files.
 * @type {(element: HTMLElement, hint: string, take: DropTarget['take']) => void}
 */
export function onDrop(element, hint, take) {
  targets.set(element, {hint, take});
  element.classList.add('drop-target');
}

/**
 * Returns the files at and below an entry, each named by its path within the drop.
 * @type {(entry: FileSystemEntry) => Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files.flat();
    files.push(...await Promise.all(some.map(filesUnder)));
  }
}

/**
 * Follows drags over the page, and returns the element that says what a drop would do.
 * @param {(files: Promise<File[]>) => unknown} onFolder gets a drop with a folder in it, wherever that falls
 */
export function watchDrops(onFolder) {
  const banner = h('div', {class: 'drop-hint', hidden: true});
  /** @type {HTMLElement | undefined} */
  let marked;
  /** @type {(event?: DragEvent) => DropTarget | undefined} */
  const mark = event => {
    document.body.classList.toggle('dragging', Boolean(event));
    marked?.classList.remove('dropping');
    marked = /** @type {HTMLElement | undefined} */ (event?.composedPath().find(node => targets.has(node)));
    marked?.classList.add('dropping');
    const target = marked && targets.get(marked);
    banner.hidden = !target;
    banner.textContent = target?.hint ?? '';
    return target;
  };
  addEventListener('dragover', event => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    mark(event);
  });
  addEventListener('dragleave', event => event.relatedTarget || mark());
  addEventListener('drop', event => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const target = mark(event);
    mark();
    const entries = [...event.dataTransfer.items].flatMap(item => item.webkitGetAsEntry() ?? []);
    if (entries.some(entry => entry.isDirectory)) onFolder(Promise.all(entries.map(filesUnder)).then(all => all.flat()));
    else target?.take([...event.dataTransfer.files]);
  });
  return banner;
}
