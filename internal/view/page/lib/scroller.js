// Scrolls through any height. A browser's elements end at some millions of pixels,
// so beyond that the scroll bar is scaled, and the position is kept here.

import {h} from './dom.js';

const tallest = 4_000_000;

export class Scroller {
  /** Stays in view, and holds the rows. */
  window = h('div', {class: 'window', role: 'presentation'});
  /** The pixels that lie above the view. */
  top = 0;
  #spacer = h('div', {role: 'presentation'});
  #height = 0;
  #lastScrollTop = 0;
  #element;
  #onMove;

  /**
   * @param {HTMLElement} element
   * @param {() => void} onMove
   */
  constructor(element, onMove) {
    this.#element = element;
    this.#onMove = onMove;
    element.append(this.window, this.#spacer);
    element.addEventListener('scroll', () => {
      if (element.scrollTop === this.#lastScrollTop) return;
      this.#lastScrollTop = element.scrollTop;
      this.top = Math.round(Math.min(element.scrollTop * this.#scale(), this.#end()));
      onMove();
    });
    element.addEventListener('wheel', event => {
      if (this.#height <= tallest || event.ctrlKey) return;
      event.preventDefault(); // a notch would go as many times too far as the bar is scaled
      this.scrollTo(this.top + event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20));
    }, {passive: false});
  }

  /** @param {number} height */
  setHeight(height) {
    this.#height = height;
    this.#spacer.style.height = `${Math.min(height, tallest)}px`;
  }

  /** @param {number} top */
  scrollTo(top) {
    this.top = Math.round(Math.max(Math.min(top, this.#end()), 0));
    this.#element.scrollTop = this.top / this.#scale();
    this.#lastScrollTop = this.#element.scrollTop;
    this.#onMove();
  }

  #end() {
    return Math.max(this.#height - this.#element.clientHeight, 0);
  }

  #scale() {
    return this.#height > tallest ? this.#end() / (tallest - this.#element.clientHeight) : 1;
  }
}
