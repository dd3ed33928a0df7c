import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Jest does not map this file's imports, so the helpers run in a process of their own. */
export default function prepareTests({ rootDir }) {
  // The command finds its packages from here. Each run has its own folder, so that runs can overlap.
  const cache = join(rootDir, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'rostrum-tests-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const [command, emptyPostgres] = [join(folder, 'main.cjs'), join(folder, 'postgres')];
  execFileSync(process.execPath, ['--import=tsx', join(__dirname, 'prepare.ts'), command, emptyPostgres], {
    stdio: 'inherit',
  });
  Object.assign(process.env, { TEST_COMMAND: command, TEST_EMPTY_POSTGRES: emptyPostgres });
}
