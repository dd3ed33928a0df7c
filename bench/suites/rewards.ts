import assert from 'node:assert/strict';
import { grantRewardRows } from '../../src/modules/rewards/adapters/postgres/grant-rewards.js';
import { formatCount } from '../../src/platform/cli/progress.js';
import { Prisma } from '../../src/platform/postgres/postgres.js';
import { playerToken } from '../../test/support/keys.js';
import type { Stack } from '../../test/support/stack.js';
import { type Bench, secondsOf, type Suite } from '../harness/bench.js';

const CALLERS = 20_000;
const INBOX_SIZE = 3;
/** More than a run claims, so that each request is a first claim. */
const CLAIMS_PER_SECOND = 20_000;

/** Gives each of `players` players the rewards of seasons `first` to `last`. */
async function grant(stack: Stack, players: number, first: number, last: number): Promise<void> {
  const { text, values } = grantRewardRows(Prisma.sql`
    SELECT 'player-' || n AS player_id, 'season:' || season AS occasion, '{"gems":100}'::json AS reward,
      json_build_object('type', 'season', 'board', 'weekly', 'season', season, 'rank', n) AS source
    FROM generate_series(${first}::integer, ${last}::integer) AS season, generate_series(0, ${players - 1}::integer) AS n`);
  await stack.postgres.query(text, values);
}

async function measure(bench: Bench, stack: Stack, size: number): Promise<void> {
  const node = await stack.serve();
  const tokens = Array.from({ length: Math.min(size, CALLERS) }, (_, n) => playerToken(`player-${n}`));
  bench.heading(`Rewards, ${formatCount(size)} players`, size);
  bench.report(
    'grant one reward to each',
    `${(await secondsOf(() => grant(stack, size, 1, 1))).toFixed(1)} s`,
  );
  await grant(stack, tokens.length, 2, INBOX_SIZE);
  await bench.measure(node, {
    name: `inbox of ${INBOX_SIZE} rewards`,
    target: 0.25,
    requests: () =>
      tokens.map((credential, n) => ({ path: `/players/player-${n}/rewards?claimed=false`, credential })),
    check: async () => {
      const { rewards } = (await node.get('/players/player-0/rewards')).body as { rewards: unknown[] };
      assert.equal(rewards.length, INBOX_SIZE);
    },
  });

  const name = 'claim a reward';
  if (!bench.wants(name)) return;
  const seasons = Math.ceil((CLAIMS_PER_SECOND * bench.longestLoadSeconds) / tokens.length);
  await grant(stack, tokens.length, 1, seasons);
  const unclaimed = await stack.postgres.query<{ n: number; id: string }>(
    `SELECT * FROM (SELECT substr(player_id, 8)::integer AS n, id FROM rewards) AS r WHERE n < $1 ORDER BY id`,
    [tokens.length],
  );
  await bench.measure(node, {
    name,
    target: 0.15,
    requests: () =>
      unclaimed.map(({ n, id }) => ({
        method: 'POST',
        path: `/players/player-${n}/rewards/${id}/claim`,
        credential: tokens[n],
      })),
    check: async (answered) => {
      const { length } = await stack.postgres.query('SELECT FROM rewards WHERE claimed_at IS NOT NULL');
      assert(length >= answered, 'Some claims were lost, or were not the first');
      return `${formatCount(length)} claimed`;
    },
  });
}

const suite: Suite = async (bench) => {
  for (const size of bench.options.sizes) await bench.withStack({}, (stack) => measure(bench, stack, size));
};

export default suite;
