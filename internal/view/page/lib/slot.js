// A view is an element that follows the place. A slot shows one view at a time.

import {messageOf, waysOf} from './api.js';
import {h} from './dom.js';
import {failure, loading} from './widgets.js';

/** @typedef {import('./place.js').Place} Place */
/** @typedef {{element: HTMLElement, update?: (place: Place) => void}} View */

export class Slot {
  element = h('div', 'slot');
  /** @type {string | undefined} */
  #key;
  /** @type {View | undefined} */
  #view;
  /** @type {Place} */
  #place = {};
  #life = new AbortController();

  /** @param {AbortSignal} [signal] ends with the view that has the slot */
  constructor(signal) {
    signal?.addEventListener('abort', () => this.#life.abort());
  }

  /**
   * Tells the view of the place, and first makes another if the key has changed.
   * @param {unknown[]} key
   * @param {Place} place
   * @param {(signal: AbortSignal) => View | Promise<View>} make its signal ends when the view goes
   */
  async show(key, place, make) {
    this.#place = place;
    if (JSON.stringify(key) === this.#key) {
      this.#view?.update?.(place);
      return;
    }
    this.#key = JSON.stringify(key);
    this.#view = undefined;
    this.#life.abort();
    this.#life = new AbortController();
    const {signal} = this.#life;
    const hadFocus = this.element.contains(document.activeElement);
    try {
      let view = make(signal);
      if (view instanceof Promise) {
        this.element.replaceChildren(loading());
        view = await view;
      }
      if (signal.aborted) return;
      this.#view = view;
      this.element.replaceChildren(view.element);
      view.update?.(this.#place);
      // What had the focus is gone, and the keyboard would start again from the top.
      if (hadFocus && document.activeElement === document.body) focusFirstList(view.element);
    } catch (error) {
      if (!signal.aborted) this.element.replaceChildren(failure(messageOf(error), waysOf(error)));
    }
  }
}

/** @param {ParentNode} within */
export function focusFirstList(within) {
  const list = within.querySelector('.list');
  if (list instanceof HTMLElement) list.focus();
}
