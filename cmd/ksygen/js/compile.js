// Compiles the specs of a folder with kaitai-struct-compiler, which has no
// command of its own.
//
// usage: node compile.js LANGUAGE KSY_DIR
// prints: {"SPEC": {"FILE": "SOURCE"}}
'use strict';
const fs = require('fs');
const path = require('path');
const yaml = require('js-yaml');
const compiler = require('kaitai-struct-compiler');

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
 * Debug mode is what the Web IDE runs, and it keeps the partial tree of a failed parse.
 * @param {string} language
 * @param {string} dir
 * @returns {Promise<Object<string, Object<string, string>>>}
 */
async function compileAll(language, dir) {
  const importer = {importYaml: async name => loadSpec(dir, name)};
  const sources = {};
  for (const file of fs.readdirSync(dir).filter(f => f.endsWith('.ksy')).sort()) {
    const name = path.basename(file, '.ksy');
    try {
      sources[name] = await compiler.compile(language, loadSpec(dir, name), importer, true);
    } catch (error) {
      throw new Error(`${file} (${language}): ${error}`);
    }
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
