import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/platform/runtime/package-root.js';
import { Client } from './client.js';

export type Env = Record<string, string | undefined>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export const MAIN = join(PACKAGE_ROOT, 'dist', 'main.js');

/** Optimising Prisma's WebAssembly, and collecting garbage while the heap grows, take a third of a start. */
export const QUICK_START_FLAGS = [
  '--liftoff-only',
  '--min-semi-space-size=32',
  '--initial-old-space-size=256',
];

/** Node's arguments for the quickest start. Commands that load no Nest start sooner unbundled. */
function quickStartOf([command = '']: string[]): string[] {
  const bundle = process.env.TEST_COMMAND;
  return bundle && !['tokens', 'migrate'].includes(command) ? [...QUICK_START_FLAGS, bundle] : [MAIN];
}

/** The built `rostrum` command in a process of its own. It inherits no setting from the test's environment. */
export class RostrumProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<Outcome>;
  stdout = '';
  stderr = '';

  constructor(args: string[], env: Env, cwd: string, main?: string) {
    const { PATH, HOME, NODE_OPTIONS } = process.env;
    const start = main ? [main] : quickStartOf(args);
    this.child = spawn(process.execPath, [...start, ...args], {
      cwd,
      env: { PATH, HOME, NODE_OPTIONS, ...env },
    });
    this.child.stdin.on('error', () => undefined);
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.exited = new Promise((resolve) => {
      this.child.on('close', (code) => resolve({ code, stdout: this.stdout, stderr: this.stderr }));
    });
  }

  /** The URL that `serve` announces. */
  serving(): Promise<string> {
    return new Promise((resolve, reject) => {
      this.child.stdout.on('data', () => {
        const url = /"url":"([^"]+)"/.exec(this.stdout)?.[1];
        if (url) resolve(url);
      });
      void this.exited.then(({ stderr }) => reject(new Error(`rostrum did not start: ${stderr}`)));
    });
  }

  signal(signal: NodeJS.Signals): Promise<Outcome> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** A serving node. Its own requests carry the admin key, if it has one. */
export class TestNode extends Client {
  constructor(
    url: string,
    readonly process: RostrumProcess,
    adminKey?: string,
  ) {
    super(url, adminKey ? { authorization: `Bearer ${adminKey}` } : {});
  }

  get log(): string {
    return this.process.stdout + this.process.stderr;
  }

  stop(): Promise<Outcome> {
    return this.process.signal('SIGTERM');
  }

  kill(): Promise<Outcome> {
    return this.process.signal('SIGKILL');
  }

  pause(): void {
    this.process.child.kill('SIGSTOP');
  }

  resume(): void {
    this.process.child.kill('SIGCONT');
  }
}
