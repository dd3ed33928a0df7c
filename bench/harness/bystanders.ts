import { sleep } from '../../src/kernel/time.js';
import type { Reply } from '../../test/support/client.js';
import type { Env, TestNode } from '../../test/support/rostrum-process.js';
import type { Bench } from './bench.js';
import { paced, percentile } from './timing.js';

export const SCORES_PER_SECOND = 100;
/** Just within a player's default 600 requests a minute. */
const HEAVY_PER_SECOND = 9;
const LEAST_SECONDS = 7;
const TARGET_TIMES_QUIET = 10;

export interface Harm {
  p99Ms: number;
  failed: number;
}

export interface Nuisance {
  /** One player's nth request. It may be refused. */
  heavy: (n: number) => Promise<Reply>;
  /** Throws if others were harmed in another way. */
  check?: () => Promise<void>;
}

/** Sends a score 100 times a second while `work` runs. */
export async function harmDuring(score: () => Promise<Reply>, work: () => Promise<unknown>): Promise<Harm> {
  let failed = 0;
  const send = async (): Promise<void> => {
    if ((await score()).status !== 200) failed++;
  };
  const p99Ms = percentile(0.99, await paced(SCORES_PER_SECOND, send, work));
  return { p99Ms, failed };
}

export function reportHarm(bench: Bench, name: string, { p99Ms, failed }: Harm, quietMs: number): void {
  if (failed > 0 || p99Ms > TARGET_TIMES_QUIET * quietMs) bench.missedTargets.push(name);
  const times = `${(p99Ms / quietMs).toFixed(1)} times the quiet ${quietMs.toFixed(1)} ms (target ${TARGET_TIMES_QUIET})`;
  bench.report(name, `others' p99 ${p99Ms.toFixed(0)} ms, ${times}; ${failed} failed`);
}

/** Others' p99 and failures while one player sends their dearest request at full rate, under the default limit. */
export async function measureBesideOthers(
  bench: Bench,
  name: string,
  settings: Env,
  prepare: (node: TestNode) => Nuisance | Promise<Nuisance>,
): Promise<void> {
  if (!bench.wants(name)) return;
  await bench.withStack({ PLAYER_REQUESTS_PER_MINUTE: '600', ...settings }, async (stack) => {
    const node = await stack.serve();
    await node.post('/user/create', { user_id: 'bystander', display_name: 'Bystander', country: 'nz' });
    const score = (): Promise<Reply> => node.post('/score/submit', { user_id: 'bystander', score_worth: 1 });
    const { heavy, check } = await prepare(node);
    const aWhile = (): Promise<void> => sleep(1000 * Math.max(bench.options.seconds, LEAST_SECONDS));
    const quiet = await harmDuring(score, aWhile);
    const harm = await harmDuring(score, () => paced(HEAVY_PER_SECOND, heavy, aWhile));
    await check?.();
    reportHarm(bench, name, harm, quiet.p99Ms);
  });
}
