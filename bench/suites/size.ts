import { randomUUID } from 'node:crypto';
import { sleep } from '../../src/kernel/time.js';
import type { TestNode } from '../../test/support/rostrum-process.js';
import type { Stack } from '../../test/support/stack.js';
import type { Bench, Suite } from '../harness/bench.js';
import { measureFootprint } from '../leaderboard/footprint.js';
import { Population } from '../leaderboard/population.js';

const IDLE = { name: 'an idle node', unit: 'Redis commands a second', most: 100 };
const KEY = { name: 'an idempotency key', unit: 'bytes in Postgres', most: 120 };
const SETTLE_MS = 3000;
/** Twenty rounds of the default three seconds take in a run of each job that BullMQ schedules. */
const IDLE_ROUNDS = 20;
/** The pages of a smaller index split all at about the same time, so that its size per key swings by a tenth. */
const KEYS = 60_000;
const PLAYERS = 1000;
const AT_ONCE = 100;
const FOOTPRINT_PLAYERS = 100_000;

/** Redis counts the commands inside scripts too. */
async function commandsSoFar({ redis }: Stack): Promise<number> {
  const reports = await redis.call('INFO', 'stats');
  return reports.reduce<number>(
    (sum, info) => sum + Number(/total_commands_processed:(\d+)/.exec(String(info))?.[1]),
    0,
  );
}

async function idleCommandsPerSecond(stack: Stack, seconds: number): Promise<number> {
  await sleep(SETTLE_MS);
  const before = await commandsSoFar(stack);
  await sleep(seconds * 1000);
  return ((await commandsSoFar(stack)) - before) / seconds;
}

async function bytesPerKey({ postgres }: Stack, node: TestNode): Promise<number> {
  const ids = Array.from({ length: PLAYERS }, () => randomUUID());
  await node.put('/boards/season', { operator: 'add' });
  for (const user_id of ids) await node.post('/user/create', { user_id, display_name: 'Ada', country: 'gb' });
  for (let sent = 0; sent < KEYS; sent += AT_ONCE) {
    const submissions = Array.from({ length: AT_ONCE }, (_, n) => ({
      user_id: ids[(sent + n) % PLAYERS],
      score: 10_000 + n,
    }));
    await Promise.all(
      submissions.map((body) =>
        node.post('/boards/season/scores', body, { 'idempotency-key': randomUUID() }),
      ),
    );
  }
  const [stored] = await postgres.query<{ keys: number; bytes: number }>(
    `SELECT count(*)::int AS keys, pg_total_relation_size('idempotency_keys')::float8 AS bytes FROM idempotency_keys`,
  );
  if (stored?.keys !== KEYS) throw new Error(`${stored?.keys} of ${KEYS} keys were stored`);
  return stored.bytes / KEYS;
}

async function measure(
  bench: Bench,
  { name, unit, most }: typeof IDLE,
  figureOf: () => Promise<number>,
): Promise<void> {
  if (!bench.wants(name)) return;
  const figure = await figureOf();
  bench.report(name, `${figure.toFixed(0)} ${unit}; the target is at most ${most}`);
  if (figure > most) bench.missedTargets.push(name);
}

const suite: Suite = (bench) =>
  bench.withStack({}, async (stack) => {
    const node = await stack.serve();
    bench.heading('Size');
    await measure(bench, IDLE, () => idleCommandsPerSecond(stack, IDLE_ROUNDS * bench.options.seconds));
    await measure(bench, KEY, () => bytesPerKey(stack, node));
    if (bench.wants('bytes'))
      await measureFootprint({ bench, stack, node, players: new Population(FOOTPRINT_PLAYERS) });
  });
export default suite;
