// Where the user is. All of it lies in the URL's fragment, so a reload and Back bring it back.

/**
 * Its keys are `view`, `file`, `member` and whatever the view adds.
 * @typedef {Record<string, string | undefined>} Place
 */
/** @typedef {Record<string, string | number | boolean | undefined>} Destination */

/** @returns {Place} */
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Destination} to */
export function href(to) {
  const pairs = Object.entries(to).filter(([, value]) => value !== undefined && value !== '' && value !== false);
  return `#${String(new URLSearchParams(pairs.map(([key, value]) => [key, String(value)]))).replaceAll('%2F', '/')}`;
}

/**
 * @param {Destination} to
 * @param {boolean} [isSmallStep] one that Back should not stop at, such as a key press
 */
export function go(to, isSmallStep = false) {
  const url = href(to);
  if (url !== (location.hash || '#')) history[isSmallStep ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new Event('hashchange'));
}

/**
 * Changes only some keys of the place.
 * @type {(changes: Destination, isSmallStep?: boolean) => void}
 */
export const move = (changes, isSmallStep) => go({...here(), ...changes}, isSmallStep);
