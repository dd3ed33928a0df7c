import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { MAIN, QUICK_START_FLAGS } from './rostrum-process.js';

/** Nest imports these only if a program uses them. */
const NOT_INSTALLED = [
  '@fastify/multipart',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'class-transformer',
];
/** These are also loaded by name at run time, or bring files of their own. */
const LEFT_IN_PLACE = ['@prisma/client', 'msgpackr', 'swagger-ui-dist'];

/** Only a script, not a module, can be given bytecode. */
function withoutTopLevelAwait(source: string): string {
  return source.replace(/^#!.*\n((?:import .*\n)+)([^]*)/, '$1void (async () => {$2\n})();');
}

/** Modules look for scripts and migrations beside their own file, and `TestClock` patches the clock in its file. */
const keepLocations: Plugin = {
  name: 'keep-locations',
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /\/kernel\/clock\.js$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      external: true,
    }));
    onLoad({ filter: /\.m?js$/ }, async ({ path }) => {
      const source = (await readFile(path, 'utf8')).replaceAll('import.meta.url', `"${pathToFileURL(path)}"`);
      return { contents: path === MAIN ? withoutTopLevelAwait(source) : source };
    });
  },
};

/**
 * The built command as one file, with its bytecode. Tests start it hundreds of times, and reading and compiling its
 * modules is most of a start. The tests of installing, and the benchmark, run it unbundled.
 */
export async function bundleCommand(outfile: string): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [MAIN],
    write: false,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    supported: { 'dynamic-import': false },
    keepNames: true,
    minifyWhitespace: true,
    legalComments: 'none',
    logLevel: 'error',
    plugins: [keepLocations],
    external: [...NOT_INSTALLED, ...LEFT_IN_PLACE],
  });
  writeFileSync(`${outfile}.source`, `(function (require, module, exports) {${outputFiles[0].text}})`);
  copyFileSync(new URL('run-bundle.cjs', import.meta.url), outfile);
  execFileSync(process.execPath, [...QUICK_START_FLAGS, outfile, '--version'], { stdio: 'pipe' });
}
