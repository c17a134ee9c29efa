// Compiles the specs of a folder with kaitai-struct-compiler, which has no
// command of its own. A warning counts as an error.
//
// usage: node compile.js LANGUAGE KSY_DIR
// prints: {"SPEC": {"FILE": "SOURCE"}}
'use strict';
const fs = require('fs');
const path = require('path');
const yaml = require('js-yaml');

/**
 * The npm build works out the warnings that the JVM build prints, and then
 * drops them. This loads it with a tap on the line that gathers them.
 * @param {(warning: string) => void} warn
 * @returns {{compile: Function}}
 */
function loadCompiler(warn) {
  const source = fs.readFileSync(require.resolve('kaitai-struct-compiler'), 'utf8');
  const gathered = '$as_sc_Iterable(this$6.concat__sc_IterableOnce__O(encodingProblems))';
  if (!source.includes(gathered)) throw new Error('this version of the compiler gathers its warnings elsewhere');
  const tap = problems => {
    for (const each = problems.iterator__sc_Iterator(); each.hasNext__Z();) warn(each.next__O().message__T());
    return problems;
  };
  const loaded = {exports: {}};
  new Function('module', 'tap', source.replace(gathered, () => `tap(${gathered})`))(loaded, tap);
  return loaded.exports;
}

const warnings = [];
const compiler = loadCompiler(warning => warnings.push(warning));

/**
 * Reads YAML as the Web IDE does.
 * @param {string} dir
 * @param {string} name
 * @returns {object}
 */
function loadSpec(dir, name) {
  return yaml.load(fs.readFileSync(path.join(dir, `${name}.ksy`), 'utf8'), {schema: yaml.CORE_SCHEMA});
}

/**
 * Applies the keys by which kdump's parser differs from the others.
 * -kdump-encoding: a Go string can hold a name's bytes, whatever they are.
 * -kdump-omit: an instance that only serves a label of the Web IDE.
 * @param {object} type a spec, or one of its types
 * @returns {object}
 */
function forKdump(type) {
  if (type.meta?.['-kdump-encoding']) type.meta.encoding = type.meta['-kdump-encoding'];
  for (const [id, instance] of Object.entries(type.instances ?? {})) {
    if (instance['-kdump-omit']) delete type.instances[id];
  }
  Object.values(type.types ?? {}).forEach(forKdump);
  return type;
}

/**
 * Debug mode is what the Web IDE runs, and it keeps the partial tree of a failed parse.
 * @param {string} language
 * @param {string} dir
 * @returns {Promise<Object<string, Object<string, string>>>}
 */
async function compileAll(language, dir) {
  const importer = {importYaml: async name => language === 'go' ? forKdump(loadSpec(dir, name)) : loadSpec(dir, name)};
  const sources = {};
  for (const file of fs.readdirSync(dir).filter(f => f.endsWith('.ksy')).sort()) {
    const name = path.basename(file, '.ksy');
    try {
      sources[name] = await compiler.compile(language, await importer.importYaml(name), importer, true);
    } catch (error) {
      throw new Error(`${file} (${language}): ${error}`);
    }
    if (warnings.length > 0) throw new Error(`${file}:\n${warnings.splice(0).join('\n')}`);
  }
  return sources;
}

module.exports = {compileAll, loadSpec};

if (require.main === module) {
  compileAll(process.argv[2], process.argv[3]).then(
    sources => console.log(JSON.stringify(sources)),
    error => {
      console.error(error.message);
      process.exitCode = 1;
    });
}
