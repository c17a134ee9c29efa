// The pending changes. The server has them, so they outlast a reload; this is the page's copy.

import {get, post} from './api.js';
import {download} from './transfer.js';

/**
 * @typedef {object} Change
 * @property {number} id
 * @property {string} file
 * @property {string} member
 * @property {string} kind
 * @property {string} where
 * @property {string | null} old
 * @property {string | null} new
 * @property {number} more
 * @property {string[]} notes
 */

/** @type {Change[]} */
export let changes = [];

const events = new EventTarget();

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onChanges = (listener, signal) => events.addEventListener('change', listener, {signal});

export async function refreshChanges() {
  const latest = await get('changes');
  if (JSON.stringify(latest) === JSON.stringify(changes)) return;
  changes = latest;
  events.dispatchEvent(new Event('change'));
}

/**
 * Asks for a change, and throws the reason if it is refused.
 * @param {'line' | 'property' | 'replace'} kind
 * @param {import('./api.js').Query} query
 * @param {BodyInit} [body]
 */
export async function change(kind, query, body) {
  /** @type {{changed: boolean, notes: string[]}} */
  const {changed, notes} = await post(kind, query, body);
  await refreshChanges();
  return {text: changed ? 'Changed. Save downloads the file with it.' : 'This is what the file has, so there is nothing to change.', notes};
}

/**
 * Without an id, it takes back all of a file's changes.
 * @type {(file: string, id?: number) => Promise<{}>}
 */
export async function undo(file, id) {
  await post('undo', {file, id});
  await refreshChanges();
  return {};
}

/** @param {string} file */
export const save = file => download('save', {file});

addEventListener('beforeunload', event => {
  if (changes.length > 0) event.preventDefault();
});
