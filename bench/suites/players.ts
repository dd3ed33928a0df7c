import assert from 'node:assert/strict';
import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '../../src/kernel/collections.js';
import type { Reply } from '../../test/support/client.js';
import { KEYS } from '../../test/support/keys.js';
import type { TestNode } from '../../test/support/rostrum-process.js';
import { type Bench, secondsOf, type Suite } from '../harness/bench.js';
import { SCORES_PER_SECOND } from '../harness/bystanders.js';
import { paced, percentile } from '../harness/timing.js';
import type { BenchRequest } from '../harness/wrk.js';
import { untilSettled } from '../leaderboard/checks.js';
import { Population } from '../leaderboard/population.js';

const SETTINGS = { DEVICE_LOGIN: 'true', DEVICE_SIGNUPS_PER_HOUR: '1000000000' };
const RETURNING_TARGET = 0.25;
const RETURNING_DEVICES = 20_000;
/** More than a node can create in a second, so that no secret is sent twice. */
const NEW_DEVICES_PER_SECOND = 25_000;
const SEARCH_TARGET_MS = 20;
const SEARCHES = 200;
const BANNED_PLAYERS = 1000;
const RENAMES = '10,000 boards: ten renames a second';
/** With `global`, as many as there can be. */
const BOARDS = 9999;
const BOARDS_PER_PLAYER = 6;
const RENAMES_PER_SECOND = 10;
const RENAME_TARGET = 2;

const suite: Suite = async (bench) => {
  const { sizes } = bench.options;
  for (const size of sizes) {
    await bench.withStack(SETTINGS, async (stack) => {
      bench.heading(`Players: ${size.toLocaleString('en')}`, size);
      const players = new Population(size);
      await players.importInto(stack);
      const node = await stack.serve();
      await untilSettled(node);
      // What autovacuum would have done long ago, and would otherwise do during the searches.
      await stack.postgres.query('VACUUM ANALYZE players, entries');
      await measureSearch(bench, node, players);
      if (size === Math.min(...sizes) && bench.wants(RENAMES)) await measureRenames(bench, node, players);
      await measureLogins(bench, node);
    });
  }
};
export default suite;

async function inChunks<Item>(items: Item[], send: (item: Item) => Promise<Reply>): Promise<void> {
  for (const chunk of chunksOf(items, 64))
    for (const { status, text } of await Promise.all(chunk.map(send))) assert(status < 300, text);
}

async function measureLogins(bench: Bench, node: TestNode): Promise<void> {
  const logins = (count: number): BenchRequest[] =>
    Array.from({ length: count }, () => ({
      method: 'POST',
      path: '/auth/device',
      body: { device_secret: randomUUID() },
    }));
  const total = async (): Promise<number> =>
    ((await node.get('/boards/global')).body as { total: number }).total;
  const name = 'device login, returning';
  const known = logins(bench.wants(name) ? RETURNING_DEVICES : 0);
  await inChunks(known, ({ path, body }) => node.post(path, body));
  const before = await total();
  await bench.measure(node, {
    name,
    requests: () => known,
    target: RETURNING_TARGET,
    check: async () => assert.equal(await total(), before),
  });
  await bench.measure(node, {
    name: 'device login, new',
    requests: () => logins(NEW_DEVICES_PER_SECOND * bench.longestLoadSeconds),
    check: async (answered) => assert((await total()) >= before + answered),
  });
}

async function measureSearch(bench: Bench, node: TestNode, players: Population): Promise<void> {
  const queries: Record<string, () => string> = {
    'search by the start of a name': () => `search=pLAYER%20${1 + randomInt(99)}`,
    'search by id': () => `search=${players.pick()}`,
    'search: the banned': () => 'banned=true',
  };
  const wanted = Object.entries(queries).filter(([name]) => bench.wants(name));
  const banned = players.ids.slice(
    0,
    wanted.length > 0 ? Math.min(BANNED_PLAYERS, players.ids.length / 10) : 0,
  );
  await inChunks(banned, (id) => node.put(`/user/ban/${id}`));
  const server = node.as(KEYS.SERVER_KEY);
  for (const [name, query] of wanted) {
    const search = async (): Promise<void> =>
      assert((await server.get(`/players?${query()}`)).text.includes('user_id'));
    const times: number[] = [];
    while (times.length < SEARCHES) times.push(1000 * (await secondsOf(search)));
    if (percentile(0.95, times) > SEARCH_TARGET_MS) bench.missedTargets.push(name);
    const [median, p95] = [0.5, 0.95].map((share) => percentile(share, times).toFixed(1));
    bench.report(name, `median ${median} ms, p95 ${p95} ms (target ${SEARCH_TARGET_MS})`);
  }
  await inChunks(banned, (id) => node.delete(`/user/ban/${id}`));
}

/** Others score 100 times a second, while players who are on six boards are renamed. */
async function measureRenames(bench: Bench, node: TestNode, players: Population): Promise<void> {
  const names = Array.from({ length: BOARDS }, (_, n) => `board-${n}`);
  await inChunks(names, (name) => node.put(`/boards/${name}`, {}));
  const renamed = players.ids.slice(0, 100);
  const boardsOf = (n: number): string[] => names.slice(n * BOARDS_PER_PLAYER, (n + 1) * BOARDS_PER_PLAYER);
  await inChunks([...renamed.entries()], ([n, user_id]) =>
    node.post('/scores', { user_id, boards: boardsOf(n), score: 1 }),
  );
  await untilSettled(node);

  const aWhile = (): Promise<void> => sleep(1000 * Math.max(3, bench.options.seconds));
  const succeeds = async (reply: Promise<Reply>): Promise<void> => assert.equal((await reply).status, 200);
  const score = (): Promise<void> =>
    succeeds(node.post('/boards/board-9998/scores', { user_id: players.pick(), score: 1 }));
  const rename = (n: number): Promise<void> =>
    succeeds(node.patch(`/user/profile/${renamed[n % renamed.length]}`, { display_name: `Renamed ${n}` }));
  await paced(SCORES_PER_SECOND, score, () => sleep(1000));
  const quietMs = percentile(0.5, await paced(SCORES_PER_SECOND, score, aWhile));
  const [scores, renames] = await Promise.all([
    paced(SCORES_PER_SECOND, score, aWhile),
    paced(RENAMES_PER_SECOND, rename, aWhile),
  ]);
  const entry = await node.get(`/boards/${boardsOf(0).at(-1)}/entries/${renamed[0]}`);
  assert.match(entry.text, /"Renamed \d+"/);

  const busyMs = percentile(0.5, scores);
  if (busyMs > RENAME_TARGET * quietMs) bench.missedTargets.push(RENAMES);
  const times = `${(busyMs / quietMs).toFixed(1)} times the quiet ${quietMs.toFixed(1)} ms (target ${RENAME_TARGET})`;
  bench.report(
    RENAMES,
    `others' median ${busyMs.toFixed(1)} ms, ${times}; a rename ${percentile(0.5, renames).toFixed(1)} ms`,
  );
}
