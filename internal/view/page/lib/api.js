// Calls to the server. Their records are those of the Go files of the same names.

/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */

/** @typedef {{error: string, ways: string[]}} Problem what went wrong, and the names of the ways out */

export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor({error, ways}) {
    super(error);
    this.ways = ways;
  }
}

/** @type {(name: string, query?: Query) => string} */
export function url(name, query = {}) {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    for (const one of [value].flat()) if (one !== undefined && one !== false) parameters.append(key, String(one));
  }
  return `api/${name}?${String(parameters)}`;
}

/** @type {(address: string, options: RequestInit) => Promise<Response>} */
async function send(address, options) {
  const response = await fetch(address, options).catch(error => {
    throw options.signal?.aborted ? error : new Error('kdump does not answer. If it has ended, start it again.');
  });
  if (response.ok) return response;
  const isJSON = response.headers.get('Content-Type') === 'application/json';
  throw isJSON ? new Refusal(await response.json()) : new Error(await response.text());
}

/** @type {(name: string, query?: Query, signal?: AbortSignal) => Promise<any>} */
export const get = async (name, query, signal) => (await send(url(name, query), {signal})).json();

/** @type {(name: string, query?: Query, body?: BodyInit) => Promise<any>} */
export const post = async (name, query, body) => (await send(url(name, query), {method: 'POST', body})).json();

/**
 * Yields the records of a response in JSON Lines, in batches, as they arrive.
 * @param {string} name
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any[]>}
 */
export async function* stream(name, query, signal) {
  const reader = (await send(url(name, query), {signal})).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  while (reader) {
    const {value, done} = await reader.read();
    if (done) return;
    const lines = (rest + value).split('\n');
    rest = lines.pop() ?? '';
    yield lines.map(line => JSON.parse(line));
  }
}

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const waysOf = error => (error instanceof Refusal ? error.ways : []);
