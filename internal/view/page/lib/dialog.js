// Dialogs, over the page.

import {h} from './dom.js';
import {iconButton, Status} from './widgets.js';

/** @type {(title: string, ...content: import('./dom.js').Child[]) => HTMLDialogElement} */
export function showDialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', {'aria-label': title, closedby: 'any'},
    h('div', 'bar', h('h2', 'grow', title), iconButton('close', 'Close', () => dialog.close())), ...content);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks for some texts, and stays open until they have been taken.
 * @param {string} title
 * @param {string} verb
 * @param {{label: string, value?: string, hint?: string, isOptional?: boolean}[]} fields
 * @param {(values: string[], allowed: import('./api.js').Query) => Promise<unknown>} take
 */
export function askFor(title, verb, fields, take) {
  const status = new Status();
  const inputs = fields.map(({value, hint, isOptional}) =>
    h('input', {type: 'text', value, placeholder: hint, required: !isOptional, spellcheck: 'false', autocomplete: 'off'}));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (status.isBusy) return;
    void status.run('Working…', async allowed => {
      await take(inputs.map(input => input.value), allowed);
      dialog.close();
      return {};
    });
  };
  const dialog = showDialog(title, h('form', {class: 'fields', onsubmit},
    ...fields.map(({label}, i) => h('label', {}, label, inputs[i])), h('button', 'button primary', verb)), status.element);
  inputs[0].focus();
  inputs[0].select();
}
