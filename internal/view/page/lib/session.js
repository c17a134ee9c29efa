// What this run of kdump has to show, and the ways to give it more.

import {get, post, Refusal} from './api.js';
import {baseName, count, size} from './format.js';
import {change, inTurn, refreshChanges} from './pending.js';
import {go} from './place.js';
import {pageStatus} from './widgets.js';

/** @typedef {{name: string, path: string}} Folder */
/** @typedef {'game' | 'types' | 'mod' | 'merged' | 'open'} Role */

/** @type {{title: string, files: number, first: string, generation: number, uploadLimit: number} & Partial<Record<Role, Folder | null>>} */
export const session = {title: '', files: 0, first: '', generation: 0, uploadLimit: 0};

/** Sends "change" when there are other files or folders. */
export const sessionEvents = new EventTarget();

export async function refreshSession() {
  const [latest] = await Promise.all([get('session'), refreshChanges()]);
  Object.assign(session, latest);
  sessionEvents.dispatchEvent(new Event('change'));
}

/**
 * Posts what may change the files or folders, even if it then fails.
 * @type {(name: string, query?: import('./api.js').Query, body?: BodyInit) => Promise<any>}
 */
export const changeSession = (name, query, body) => inTurn(() => post(name, query, body)).finally(refreshSession);

/**
 * The server would cut off such an upload, and the browser would not say why.
 * @param {File[]} files
 */
async function checkSize(files) {
  const {uploadRoom} = await get('session');
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > uploadRoom) {
    throw new Refusal({error: `That is ${size(total)}, and there is room for ${size(uploadRoom)} more of dropped files. A folder that is opened in place needs no room.`, ways: ['open']});
  }
}

/**
 * @param {File[] | Promise<File[]>} dropped
 * @param {(name: string, all: string[]) => void} [show] is given the first archive among them
 */
export function openFiles(dropped, show = file => go({file})) {
  return pageStatus.run('Opening…', async () => {
    const files = await dropped;
    await checkSize(files);
    const form = new FormData();
    for (const file of files) form.append(encodeURIComponent(file.name), file);
    /** @type {{files: string[], supplied: string[], notes: import('./api.js').Problem[]}} */
    const added = await changeSession('upload', {}, form);
    if (added.files.length > 0) show(added.files[0], added.files);
    const names = (/** @type {string[]} */ all) => (all.length > 4 ? count(all.length, 'file') : all.map(baseName).join(', '));
    const text = [
      files.length > 1 && added.files.length > 0 && `Opened ${names(added.files)}.`,
      added.supplied.length > 0 && `${names(added.supplied)} will be used wherever a file needs ${added.supplied.length > 1 ? 'them' : 'it'}.`,
    ];
    return {text: text.filter(Boolean).join('\n'), notes: added.notes};
  });
}

/** What completes another file, and is never meant to replace a picture. */
const companion = /\.(tfc|ntsp|pac\.\d+)$/i;

/**
 * Takes what was chosen to replace a member, or dropped on a place that says so.
 * @param {import('./widgets.js').Status} status
 * @param {{file: string, member?: string, part?: string}} target
 * @param {File[]} files
 */
export function replaceMember(status, target, files) {
  if (files.every(file => companion.test(file.name)) && !companion.test(target.member ?? '')) return openFiles(files);
  const [file] = files;
  const name = baseName(target.member ?? target.file);
  return status.run(`Putting ${file.name} into ${name}…`, async allowed => {
    if (files.length > 1) throw new Error(`${name} takes one file, so none of ${files.map(one => one.name).join(', ')} was used.`);
    await checkSize(files);
    const {text, notes} = await change('replace', {...target, ...allowed, name: file.name}, file);
    return {text: text || `Replaced ${name} with ${file.name}.`, notes};
  });
}

/**
 * Does the same with each of some files, and gives each its own answer.
 * @param {import('./widgets.js').Status} status
 * @param {File[]} files
 * @param {(file: File, allowed: import('./api.js').Query) => Promise<import('./widgets.js').Outcome>} take
 */
export async function takeEach(status, files, take) {
  for (const [i, file] of files.entries()) {
    await (i === 0 ? status : status.further()).run(`Reading ${file.name}…`, async allowed => {
      await checkSize([file]);
      return take(file, allowed);
    });
  }
}
