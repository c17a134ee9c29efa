// Words for numbers and names.

/** @param {number} n */
export const number = n => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

/** @type {(n: number, noun: string, plural?: string) => string} */
export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;

/** @param {number} bytes */
export function size(bytes) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(power === 0 || value >= 100 || Number.isInteger(value) ? 0 : 1)} ${units[power]}`;
}

/** @param {number} n */
export const hex = n => `0x${n.toString(16).toUpperCase()}`;

/**
 * Reads a decimal number, or a hex one after 0x. Anything else gives NaN.
 * @param {string} text
 */
export const parseOffset = text => (/^\s*(\d+|0x[\da-f]+)\s*$/i.test(text) ? Number(text) : NaN);

/** @param {string} path */
export const baseName = path => path.slice(path.lastIndexOf('/') + 1);

/** @param {string} text */
export const capitalized = text => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Spells the characters that would hide or reorder a name as %XX, as the command line does.
 * @param {string} name
 */
export const legible = name => name.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, encodeURIComponent);
