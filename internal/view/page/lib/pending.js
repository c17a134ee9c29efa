// The pending changes. The server keeps them, so they outlast a reload and kdump itself; this is the page's copy.

import {get, post} from './api.js';
import {download} from './transfer.js';

/**
 * @typedef {object} Edit
 * @property {string} key
 * @property {string} op
 * @property {string} member
 * @property {string} where
 * @property {string | null} old
 * @property {string | null} new
 * @property {string} from
 */
/** @typedef {Edit & {id: number, rows: number, import: string, notes: string[], warnings: string[]}} Step */
/** @typedef {{file: string, steps: Step[], saved: Step[], isDownloaded: boolean, isStale: boolean}} FileChanges */
/** @typedef {import('./api.js').Query} Query */
/** @typedef {{changed: boolean, notes: import('./api.js').Problem[], to: import('./place.js').Place | null, id: number, rows: number}} Taken */

/** @type {{files: FileChanges[], canRedo: boolean}} */
export let changes = {files: [], canRedo: false};

export const countSteps = () => changes.files.reduce((sum, {steps}) => sum + steps.length, 0);

/** @param {string} file */
export const changesOf = file => changes.files.find(one => one.file === file);

const events = new EventTarget();

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onChanges = (listener, signal) => events.addEventListener('change', listener, {signal});

/** @param {boolean} [isCertain] that something has changed which the list of steps does not show */
export async function refreshChanges(isCertain = false) {
  const latest = await get('changes');
  if (!isCertain && JSON.stringify(latest) === JSON.stringify(changes)) return;
  changes = latest;
  events.dispatchEvent(new Event('change'));
}

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Does work that changes something after all that was asked for before, so that the server gets it in the user's order.
 * @template Result
 * @param {() => Promise<Result>} work
 */
export function inTurn(work) {
  const result = last.then(async () => {
    const value = await work();
    await refreshChanges();
    return value;
  });
  last = result.catch(() => {}); // the caller hears of it
  return result;
}

/**
 * Asks for a change, and throws the reason if it is refused.
 * @param {'set' | 'remove' | 'clone' | 'move' | 'create' | 'borrow' | 'replace' | 'import'} name
 * @param {Query} query
 * @param {BodyInit} [body]
 */
export async function change(name, query, body) {
  /** @type {Taken} */
  const taken = await inTurn(() => post(name, query, body));
  return {...taken, text: taken.changed ? '' : 'The file has that already, so there is nothing to change.'};
}

/**
 * Takes back a step or one row of it or, without an id, all of a file's changes.
 * @type {(file: string, id?: number, row?: string) => Promise<{}>}
 */
export const undo = (file, id, row) => inTurn(() => post('undo', {file, id, row}));

/** @returns {Promise<{text: string}>} */
export const undoLast = () => inTurn(async () => {
  const all = changes.files.flatMap(({file, steps}) => steps.map(step => ({file, ...step})));
  const step = all.toSorted((a, b) => a.id - b.id).at(-1);
  if (!step) return {text: 'There is nothing to undo.'};
  await post('undo', {file: step.file, id: step.id});
  return {text: step.import ? `Undid the import of ${step.import}.` : `Undid the change to ${step.where || step.member || step.file}.`};
});

/** @returns {Promise<{text: string}>} */
export const redo = () => inTurn(async () => ({text: changes.canRedo ? `Redid a change to ${(await post('redo')).file}.` : 'There is nothing to redo.'}));

/** @param {string} file */
export const downloadChanged = file => inTurn(() => download('save', {file}));

/**
 * What has been typed and not applied, by its address. It comes back with its row.
 * @type {Map<string, string>}
 */
export const typed = new Map();

/** @type {(() => Promise<boolean>) | undefined} */
let applyShown;

/** @param {() => Promise<boolean>} apply applies what is typed in the editor that is on screen, and tells whether that went well */
export function watchTyping(apply) {
  applyShown = apply;
}

export const applyTyping = () => applyShown?.() ?? Promise.resolve(true);

addEventListener('beforeunload', event => {
  if (typed.size > 0) event.preventDefault();
});
