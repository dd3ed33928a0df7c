import { fork } from 'node:child_process';
import { once } from 'node:events';
import { KEYS } from '../../test/support/keys.js';
import type { Env, TestNode } from '../../test/support/rostrum-process.js';
import { Stack } from '../../test/support/stack.js';
import { residentMib } from './memory.js';
import { type BenchRequest, Load, type LoadResult } from './wrk.js';

export const CONNECTIONS = 64;
export const WARM_UP_SECONDS = 3;
/** For a case with a target, so that one noisy moment does not decide it. */
export const TARGET_ROUNDS = 3;
/** From this many players or posts, a share may fall to `LARGE_SIZE_SCALE` of its target. */
const LARGE_SIZE = 1_000_000;
const LARGE_SIZE_SCALE = 0.8;
const BARE_SECONDS = 1;
/** The limiter still counts every request; a few simulated players just make far more than real ones would. */
const SERVICE_SETTINGS = { ...KEYS, PLAYER_REQUESTS_PER_MINUTE: '100000000' };

export interface BenchOptions {
  /** How long each round is loaded. */
  seconds: number;
  /** Numbers of players or posts to run at. */
  sizes: number[];
  /** Only cases whose name matches are run. */
  only: RegExp;
  /** Nakama's program, to run beside. */
  nakama?: string;
  /** Where to draw that comparison. */
  chart?: string;
}

export interface Case {
  name: string;
  /** Sent in turn, in a loop. */
  requests: () => readonly BenchRequest[];
  /** The share of the bare route to reach. */
  target?: number;
  connections?: number;
  warmUpSeconds?: number;
  /** Throws if the service did the wrong thing. `answered` includes the warm-up. A returned text is printed. */
  check?: (answered: number) => Promise<string | void>;
}

interface Round {
  result: LoadResult;
  bareRate: number;
  share: number;
}

export type Suite = (bench: Bench) => Promise<void>;

export class Bench {
  readonly missedTargets: string[] = [];
  readonly failures: string[] = [];
  private readonly bareRates = new Map<number, number>();
  private title = '';
  private targetScale = 1;

  private constructor(
    readonly options: BenchOptions,
    private readonly bare: Load,
  ) {}

  static async start(options: BenchOptions): Promise<Bench> {
    const [url] = (await once(fork(new URL('bare-route.ts', import.meta.url)), 'message')) as [string];
    const bare = new Load(url, [{ path: '/' }]);
    process.on('exit', () => bare.close());
    await bare.run(CONNECTIONS, WARM_UP_SECONDS);
    return new Bench(options, bare);
  }

  /** Fresh stores, with access control on. If `work` fails, the run goes on with the next, and fails at its end. */
  async withStack(settings: Env, work: (stack: Stack) => Promise<void>): Promise<void> {
    const stack = await Stack.start({ ...SERVICE_SETTINGS, ...settings });
    try {
      await work(stack);
    } catch (error) {
      console.error(error);
      this.failures.push(this.title);
    } finally {
      await stack.close();
    }
  }

  wants(name: string): boolean {
    return this.options.only.test(name);
  }

  heading(title: string, size = 0): void {
    this.bareRates.clear();
    this.title = title;
    this.targetScale = size >= LARGE_SIZE ? LARGE_SIZE_SCALE : 1;
    console.log(
      `\n## ${title}\n\n${row('case', ['req/s', 'bare', 'share', 'target', 'p50 ms', 'p99 ms', 'MiB'])}`,
    );
  }

  /** Prints a figure that is not a request rate. */
  report(name: string, figure: string): void {
    console.log(`${row(name, [])}${figure}`);
  }

  /** The longest that one case is loaded for, to size a list of requests that must not repeat. */
  get longestLoadSeconds(): number {
    return WARM_UP_SECONDS + TARGET_ROUNDS * this.options.seconds;
  }

  /** Loads a route, and prints the round with the median share. Any failed request fails the run. */
  async measure(node: TestNode, benchCase: Case): Promise<LoadResult | undefined> {
    const { name } = benchCase;
    if (!this.wants(name)) return undefined;
    const { rounds, remark } = await this.runRounds(node, benchCase);
    const { result, bareRate, share } = rounds.toSorted((a, b) => a.share - b.share)[
      rounds.length >> 1
    ] as Round;
    const target = benchCase.target && benchCase.target * this.targetScale;
    if (target && share < target) this.missedTargets.push(`${name} (${this.title})`);
    const rates = [
      (share * bareRate).toFixed(0),
      bareRate.toFixed(0),
      share.toFixed(3),
      target?.toFixed(2) ?? '',
    ];
    const costs = [
      result.p50Ms.toFixed(1),
      result.p99Ms.toFixed(1),
      residentMib(node.process.child.pid).toFixed(0),
    ];
    console.log(`${row(name, [...rates, ...costs])}  ${remark}`.trimEnd());
    return result;
  }

  /** The bare route is measured before and after each round. */
  private async runRounds(node: TestNode, benchCase: Case): Promise<{ rounds: Round[]; remark: string }> {
    const { name, target, check, connections = CONNECTIONS, warmUpSeconds = WARM_UP_SECONDS } = benchCase;
    const load = new Load(node.url, benchCase.requests());
    let answered = 0;
    const run = async (seconds: number): Promise<LoadResult> => {
      const result = await load.run(connections, seconds);
      if (result.failed > 0) throw new Error(`${name}: ${result.failed} requests failed`);
      answered += result.answered;
      return result;
    };
    const rounds: Round[] = [];
    let remark = '';
    await run(warmUpSeconds);
    for (let left = target ? TARGET_ROUNDS : 1; left > 0; left--) {
      const bareBefore = this.bareRates.get(connections) ?? (await this.bareRate(connections));
      const result = await run(this.options.seconds);
      // At once, while the write-behind's lag is still the load's.
      if (left === 1) remark = (await check?.(answered)) ?? '';
      const bareRate = (bareBefore + (await this.bareRate(connections))) / 2;
      rounds.push({ result, bareRate, share: result.answered / result.seconds / bareRate });
    }
    load.close();
    return { rounds, remark };
  }

  async bareRate(connections = CONNECTIONS): Promise<number> {
    const { answered, seconds } = await this.bare.run(connections, BARE_SECONDS);
    this.bareRates.set(connections, answered / seconds);
    return answered / seconds;
  }
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function row(name: string, cells: string[]): string {
  return name.padEnd(52) + cells.map((cell) => cell.padStart(8)).join('');
}
