// Parses layers as the Kaitai Web IDE does, forces every instance, and compares
// each value with kdump's JSON.
//
// usage: node parity.js KSY_DIR
// Each line of stdin is the path P of a dump, whose layers are in P.0, P.1...
// For each it prints a line of JSON: {"values": N, "differences": [...]}.
'use strict';
const fs = require('fs');
const readline = require('readline');
const {KaitaiStream} = require('kaitai-struct');
const {compileAll, loadSpec} = require('./compile');

/** @type {(id: string) => string} */
const lowerCamel = id => id.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @type {(id: string) => string} */
const upperCamel = id => lowerCamel(`_${id}`);

/** Compares one layer. The fields to compare come from the spec, not from kdump. */
class Comparison {
  /**
   * @param {object} spec
   * @param {Object<string, number[]>|undefined} ranges
   * @param {{values: number, differences: string[]}} result
   */
  constructor(spec, ranges, result) {
    this.ranges = ranges;
    this.result = result;
    this.holdsBytes = spec.meta['-kdump-encoding'] !== undefined;
    this.fields = {};
    this.labels = {};
    this.enums = [];
    this.learn(spec.meta.id, spec);
  }

  /** @type {(id: string, type: object) => void} */
  learn(id, type) {
    const instances = Object.entries(type.instances ?? {}).map(([id, field]) => ({...field, id, lazy: true}));
    this.fields[upperCamel(id)] = [...type.seq ?? [], ...instances].map(field => ({...field, name: lowerCamel(field.id)}));
    this.labels[upperCamel(id)] = [...(type['-webide-representation'] ?? '').matchAll(/{([^:}]*)/g)].map(match => match[1]);
    this.enums.push(...Object.values(type.enums ?? {}));
    Object.entries(type.types ?? {}).forEach(([id, inner]) => this.learn(id, inner));
  }

  /** @type {(path: string, ide: *, ours: *) => void} */
  same(path, ide, ours) {
    this.result.values++;
    if (ide !== ours && this.result.differences.length < 10) {
      this.result.differences.push(`${path}: the IDE has ${ide}, kdump ${ours}`);
    }
  }

  /**
   * The IDE shows a red "no value" for a part of a label that is absent, or that it has not read yet.
   * An instance with a pos must come through one with a value: made eager, it stops the IDE's byte map.
   * @type {(path: string, ide: object) => void}
   */
  label(path, ide) {
    for (const placeholder of this.labels[ide.constructor.name].filter(text => text !== 'this')) {
      let value = ide;
      for (const id of placeholder.split('.')) {
        const field = this.fields[value?.constructor.name]?.find(field => field.id === id);
        value = field && field.pos === undefined ? value[field.name] : undefined;
      }
      this.same(`{${placeholder}} in the label of ${path}`, value !== undefined, true);
    }
  }

  /** @type {(path: string, ide: object, ours: object) => void} */
  record(path, ide, ours) {
    this.label(path, ide);
    let present = 0;
    for (const field of this.fields[ide.constructor.name]) {
      const at = path + field.id;
      const value = ide[field.name];
      if (field['-kdump-omit']) continue;
      if (field['-kdump-shown-if'] && !value[lowerCamel(field['-kdump-shown-if'])]) {
        this.same(at, undefined, ours?.[field.id]);
        continue;
      }
      if (value === undefined || ours?.[field.id] === undefined) {
        this.same(at, value, ours?.[field.id]);
        continue;
      }
      present++;
      const place = ide._debug[field.lazy ? `_m_${field.name}` : field.name];
      if (field['-kdump-payload']) {
        this.same(`${at}.offset`, place.ioOffset + place.start, ours[field.id].offset);
        this.same(`${at}.size`, value.length, ours[field.id].size);
      } else {
        this.value(at, value, ours[field.id]);
      }
      if (this.ranges && (!field.lazy || field.pos !== undefined)) {
        this.same(`range of ${at}`, `${place.ioOffset + place.start},${place.ioOffset + place.end}`, String(this.ranges[at]));
      }
    }
    this.same(`number of fields of ${path}`, present, Object.keys(ours ?? {}).length);
  }

  /** @type {(path: string, ide: *, ours: *) => void} */
  value(path, ide, ours) {
    if (ide instanceof Uint8Array) {
      this.same(path, Buffer.from(ide).toString('hex'), ours);
    } else if (Array.isArray(ide)) {
      this.same(`length of ${path}`, ide.length, ours?.length);
      ide.forEach((item, i) => this.value(`${path}.${i}`, item, ours?.[i]));
    } else if (typeof ide === 'object') {
      this.record(`${path}.`, ide, ours);
    } else if (typeof ide === 'number' && typeof ours === 'string') {
      this.same(path, this.enums.some(members => (members[ide]?.id ?? members[ide]) === ours) ? ours : ide, ours);
    } else if (typeof ide === 'string' && this.holdsBytes && ide !== ours) {
      // The IDE has a character for each byte. kdump reads them as UTF-8, and gives those that are not as %XX.
      const bytes = Buffer.from(ours ?? '').toString('latin1');
      this.same(path, ide, bytes.replace(/%([89A-F][0-9A-F])/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))));
    } else {
      this.same(path, ide, ours);
    }
  }
}

/** @type {(dir: string) => Promise<void>} */
async function main(dir) {
  const parsers = {};
  for (const [id, files] of Object.entries(await compileAll('javascript', dir))) {
    const exported = {};
    const spec = loadSpec(dir, id);
    if (spec.meta.imports) continue; // only fragments have any
    new Function('exports', 'require', files[`${upperCamel(id)}.js`])(exported, require);
    parsers[id] = {Parser: exported[upperCamel(id)], spec};
  }
  for await (const path of readline.createInterface({input: process.stdin})) {
    const result = {values: 0, differences: []};
    JSON.parse(fs.readFileSync(path, 'utf8')).layers.forEach((layer, i) => {
      if (layer.spec === '') return; // it only holds members
      const {Parser, spec} = parsers[layer.spec];
      // A copy, since a Buffer's offset in Node's pool would show in the ranges.
      const parsed = new Parser(new KaitaiStream(new Uint8Array(fs.readFileSync(`${path}.${i}`)).buffer));
      try {
        parsed._read();
        new Comparison(spec, layer.ranges, result).record('', parsed, layer.fields);
      } catch (error) {
        result.differences.push(`${layer.name}: ${error.stack}`);
      }
    });
    console.log(JSON.stringify(result));
  }
}

main(process.argv[2]).catch(error => {
  console.error(error.message);
  process.exitCode = 1;
});
