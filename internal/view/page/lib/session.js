// What this run of kdump has to show, and the ways to give it more.

import {get, post} from './api.js';
import {baseName, size} from './format.js';
import {change} from './pending.js';
import {go} from './place.js';
import {pageStatus} from './widgets.js';

export const session = {title: '', files: 0, first: '', uploadLimit: 0};

/** Sends "change" when files have been added. */
export const sessionEvents = new EventTarget();

export async function refreshSession() {
  Object.assign(session, await get('session'));
  sessionEvents.dispatchEvent(new Event('change'));
}

/**
 * The server would cut off such an upload, and the browser would not say why.
 * @param {File[]} files
 */
async function checkSize(files) {
  const {uploadRoom} = await get('session');
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > uploadRoom) {
    throw new Error(`That is ${size(total)}, and there is room for ${size(uploadRoom)}: the page takes ${size(session.uploadLimit)} in all. ` +
      "Start kdump view with the file's path instead.");
  }
}

/**
 * @param {File[] | Promise<File[]>} dropped
 * @param {(name: string) => void} [show] is given the first archive among them
 */
export function openFiles(dropped, show = file => go({file})) {
  return pageStatus.run('Opening…', async () => {
    const files = await dropped;
    await checkSize(files);
    const form = new FormData();
    for (const file of files) form.append(encodeURIComponent(file.name), file);
    /** @type {{files: string[], notes: string[]}} */
    const added = await post('upload', {}, form);
    await refreshSession();
    show(added.files[0]);
    return {notes: added.notes};
  });
}

const archiveName = /\.(pac(\.\d+)?|pcc|sfm|upk|u|tlk|sfar|pak)$/i;

/**
 * Takes what was dropped on a member. An archive is opened instead, since members fill most of the page.
 * @param {import('./widgets.js').Status} status
 * @param {{file: string, member?: string, part?: string}} target
 * @param {File[]} files
 */
export function replaceMember(status, target, files) {
  const isArchive = files.some(file => archiveName.test(file.name)) && !archiveName.test(target.member ?? '');
  if (isArchive) return openFiles(files);
  const [file] = files;
  return status.run(`Putting ${file.name} into ${baseName(target.member ?? target.file)}…`, async () => {
    if (files.length > 1) throw new Error('A member takes one file at a time.');
    await checkSize(files);
    return change('replace', {...target, name: file.name}, file);
  });
}
