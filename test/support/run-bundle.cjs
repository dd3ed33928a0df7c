// Runs the bundle that lies beside a copy of this file. The first run compiles all of it, and keeps the bytecode.
const { existsSync, readFileSync, writeFileSync } = module.require('node:fs');
const { setFlagsFromString } = module.require('node:v8');
const { Script } = module.require('node:vm');

const [filename, bytecode] = [`${module.filename}.source`, `${module.filename}.bytecode`];
const source = readFileSync(filename, 'utf8');
if (!existsSync(bytecode)) {
  setFlagsFromString('--no-lazy');
  const whole = new Script(source, { filename });
  // V8 takes bytecode only under the flags that it was saved with.
  setFlagsFromString('--lazy');
  writeFileSync(bytecode, whole.createCachedData());
}
const script = new Script(source, { filename, cachedData: readFileSync(bytecode) });
if (script.cachedDataRejected) throw new Error('V8 refused the bytecode of the bundle');
script.runInThisContext()((name) => module.require(name), module, module.exports);
