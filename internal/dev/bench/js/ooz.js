// Decodes Oodle blocks with ooz-wasm, once for each line of stdin, and prints
// the seconds that the pass took.
//
// usage: node ooz.js FILE [--print]
// FILE holds each block as a u32 stored size, a u32 plain size and its bytes.
// With --print, it decodes them once, to stdout.
import {readFileSync} from 'node:fs';
import {createInterface} from 'node:readline';
import {decompressUnsafe} from 'ooz-wasm';

const file = readFileSync(process.argv[2]);
/** @type {{stored: Buffer, size: number}[]} */
const blocks = [];
for (let at = 0; at < file.length;) {
  const end = at + 8 + file.readUInt32LE(at);
  blocks.push({stored: file.subarray(at + 8, end), size: file.readUInt32LE(at + 4)});
  at = end;
}
if (process.argv[3] === '--print') {
  for (const {stored, size} of blocks) process.stdout.write(Buffer.from(decompressUnsafe(stored, size)));
} else {
  for await (const _ of createInterface({input: process.stdin})) {
    const start = performance.now();
    for (const {stored, size} of blocks) decompressUnsafe(stored, size);
    console.log((performance.now() - start) / 1000);
  }
}
