// Compiles the specs of a folder with kaitai-struct-compiler, which has no
// command of its own.
//
// usage: node compile.js LANGUAGE KSY_DIR [strict]
// prints: {"SPEC": {"FILE": "SOURCE"}}
'use strict';
const crypto = require('crypto');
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

// Installing another version of the compiler empties node_modules, and so the cache.
const cacheDir = path.join(__dirname, 'node_modules', '.cache');
/** @type {string[]} */
const hints = [];
/** @type {{compile: Function} | undefined} Loading it takes longer than all that is cached. */
let compiler;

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
 * Finds the spec that an import names: beside the one that imports it or, as
 * "/common/x" needs, from the top of the folder. A spec at the top of the folder serves
 * for any path, and so can stand in for one of ours in common/.
 * @param {string} dir
 * @param {string} from the importing spec's name
 * @param {string} imported
 * @returns {string} its name within dir
 */
function resolveImport(dir, from, imported) {
  const inPlace = path.posix.join(imported.startsWith('/') ? '.' : path.posix.dirname(from), imported);
  const name = [path.posix.basename(imported), inPlace].find(each => fs.existsSync(path.join(dir, `${each}.ksy`)));
  if (!name) throw new Error(`it imports ${imported}, but there is no ${path.join(dir, inPlace)}.ksy; put that spec there`);
  return name;
}

/**
 * Loads a spec and all that it imports, and rewrites each import as a name within dir.
 * @param {string} dir
 * @param {string} name
 * @param {Object<string, object>} loaded
 * @returns {Object<string, object>} loaded
 */
function loadWithImports(dir, name, loaded = {}) {
  if (name in loaded) return loaded;
  loaded[name] = loadSpec(dir, name);
  const meta = loaded[name]?.meta;
  if (meta?.imports) {
    const names = meta.imports.map(imported => resolveImport(dir, name, imported));
    meta.imports = names.map(each => `/${each}`);
    names.forEach(each => loadWithImports(dir, each, loaded));
  }
  return loaded;
}

/**
 * Debug mode is what the Web IDE runs, and it keeps the partial tree of a failed parse.
 * The result is cached by all that it depends on.
 * @param {string} language
 * @param {string} dir
 * @param {string} name
 * @returns {Promise<{files: Object<string, string>, hints: string[]}>}
 */
async function compileSpec(language, dir, name) {
  const specs = loadWithImports(dir, name);
  if (language === 'go') Object.values(specs).forEach(forKdump);
  const key = crypto.createHash('sha256').update(fs.readFileSync(__filename)).update(JSON.stringify([language, specs])).digest('hex');
  const cached = path.join(cacheDir, key);
  if (fs.existsSync(cached)) return JSON.parse(fs.readFileSync(cached, 'utf8'));

  compiler ??= loadCompiler(hint => hints.push(hint));
  const importer = {importYaml: async imported => specs[imported.replace(/^\//, '')]};
  const result = {files: await compiler.compile(language, specs[name], importer, true), hints: hints.splice(0)};
  fs.mkdirSync(cacheDir, {recursive: true});
  fs.writeFileSync(`${cached}.${process.pid}`, JSON.stringify(result));
  fs.renameSync(`${cached}.${process.pid}`, cached);
  return result;
}

/**
 * @param {string} language
 * @param {string} dir
 * @param {boolean} isStrict a hint on style is an error
 * @returns {Promise<Object<string, Object<string, string>>>}
 */
async function compileAll(language, dir, isStrict = false) {
  const sources = {};
  // Those in subfolders are compiled only if one at the top imports them.
  const reached = {};
  for (const file of fs.readdirSync(dir).filter(f => f.endsWith('.ksy'))) {
    try {
      loadWithImports(dir, path.basename(file, '.ksy'), reached);
    } catch (error) {
      throw new Error(`${file}: ${error.message}`);
    }
  }
  for (const name of Object.keys(reached).sort()) {
    const file = `${name}.ksy`;
    const result = await compileSpec(language, dir, name).catch(error => {
      throw new Error(`${file} (${language}): ${error.message ?? error}`);
    });
    if (isStrict && result.hints.length > 0) throw new Error(`${file}:\n${result.hints.join('\n')}`);
    sources[name] = result.files;
  }
  return sources;
}

module.exports = {compileAll, loadSpec};

if (require.main === module) {
  compileAll(process.argv[2], process.argv[3], process.argv[4] === 'strict').then(
    sources => console.log(JSON.stringify(sources)),
    error => {
      console.error(error.message);
      process.exitCode = 1;
    });
}
