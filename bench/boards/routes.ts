import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { sleep } from '../../src/kernel/time.js';
import { eventually } from '../../test/support/eventually.js';
import { secondsOf } from '../harness/bench.js';
import type { BenchRequest } from '../harness/wrk.js';
import { untilSettled } from '../leaderboard/checks.js';
import { measureWhileListsFill } from '../leaderboard/country-lists.js';
import { othersDuring, reportOthers } from '../leaderboard/others.js';
import { measureRead, measureWrite, type Route, type Scene } from '../leaderboard/routes.js';

const LEAGUE = { tiers: ['bronze', 'silver', 'gold'], group_size: 30, promote: 7, demote: 5 };
const REWARDS = [{ from: 0, to: 29, reward: { gems: 10 } }];
const LONGEST_WAIT_MS = 600_000;
const NAMES = {
  score: 'a league score',
  group: 'a league group of 30',
  close: 'a league closes',
  firstScore: 'a league closes: then scores in new tiers',
  pastGroup: 'a league closes: then a past group',
};

const leagueScore = (id: string): BenchRequest => ({
  method: 'POST',
  path: '/boards/league/scores',
  body: { user_id: id, score: 1 },
});

export async function quietP99(scene: Scene): Promise<number> {
  await untilSettled(scene.node);
  return (await othersDuring(scene, () => sleep(1000 * scene.bench.options.seconds))).p99Ms;
}

/** Seconds until a count in Postgres has been reached. */
export function secondsUntil({ stack }: Scene, countSql: string, count: number): Promise<number> {
  const check = async (): Promise<void> => {
    await sleep(100);
    assert.equal(Number((await stack.postgres.query<{ count: string }>(countSql))[0]?.count), count);
  };
  return secondsOf(() => eventually(check, LONGEST_WAIT_MS));
}

async function fill({ stack, node, players }: Scene, board: string, definition: object): Promise<void> {
  await node.put(`/boards/${board}`, { writers: 'player', ...definition });
  await players.importInto(stack, board);
  await untilSettled(node);
}

/** Creates the players too. */
export function openLeague(scene: Scene): Promise<void> {
  return fill(scene, 'league', { league: LEAGUE, rewards: REWARDS });
}

export async function measureLeague(scene: Scene): Promise<void> {
  await measureWrite(scene, { name: NAMES.score, target: 0.25, request: leagueScore });
  await measureRead(scene, {
    name: NAMES.group,
    target: 0.25,
    request: (id) => ({ path: `/boards/league/entries/${id}/group` }),
  });
}

/** Every player earns a reward, so this is the most work that a close can cause. */
export async function measureLeagueClose(scene: Scene): Promise<void> {
  const { bench, stack, node, players } = scene;
  if (![NAMES.close, NAMES.firstScore, NAMES.pastGroup].some((name) => bench.wants(name))) return;
  await reportOthers(scene, NAMES.close, await quietP99(scene), async () => {
    const [, archived, paid] = await Promise.all([
      node.post('/boards/league/seasons'),
      secondsUntil(scene, 'SELECT count(total) FROM closed_seasons', 1),
      secondsUntil(
        scene,
        "SELECT count(*) FROM closed_seasons WHERE NOT EXISTS (SELECT FROM tasks WHERE kind = 'pay-season-rewards')",
        1,
      ),
    ]);
    bench.report(
      `${NAMES.close}: its time`,
      `readable after ${archived.toFixed(1)} s, paid after ${paid.toFixed(1)} s`,
    );
  });
  assert.deepEqual(await stack.postgres.query('SELECT count(*)::integer FROM rewards'), [
    { count: players.ids.length },
  ]);
  await measureWrite(scene, { name: NAMES.firstScore, request: leagueScore });
  await measureRead(scene, {
    name: NAMES.pastGroup,
    request: (id) => ({ path: `/boards/league/entries/${id}/group?season=1` }),
  });
}

/** Postgres is kept from analysing the final ranks, as in the first minute after a close. */
export async function measureClosedSeason(scene: Scene): Promise<void> {
  const { bench, stack, node } = scene;
  const name = "a closed season's top 100";
  if (!bench.wants(name)) return;
  const path = '/boards/past/entries?season=1&limit=100';
  await stack.postgres.query('ALTER TABLE final_entries SET (autovacuum_enabled = false)');
  await fill(scene, 'past', {});
  await reportOthers(scene, `${name}, just after the close`, await quietP99(scene), async () => {
    await node.post('/boards/past/seasons');
    await secondsUntil(scene, "SELECT count(total) FROM closed_seasons WHERE board->>'name' = 'past'", 1);
    const seconds = await secondsOf(async () => assert.equal((await node.get(path)).status, 200));
    bench.report(`${name}: the first read`, `${(1000 * seconds).toFixed(0)} ms`);
    await sleep(1000);
  });
  await measureRead(scene, { name, target: 0.4, request: () => ({ path }) });
  await measureRead(scene, {
    name: `${name}: own entry instead`,
    request: (id) => ({ path: `/boards/past/entries/${id}?season=1` }),
  });
  await measureRead(scene, {
    name: `${name}: a random depth instead`,
    request: () => ({ path: `${path}&offset=${randomInt(scene.players.ids.length)}` }),
  });
  await stack.postgres.query('ALTER TABLE final_entries RESET (autovacuum_enabled)');
}

/** With the global board, each of the callers is on ten. */
export async function measureSeveralBoards(scene: Scene): Promise<void> {
  const { bench, node, players } = scene;
  const [write, read] = ['one result to three boards', "a player's ten entries"];
  if (!bench.wants(write) && !bench.wants(read)) return;
  await Promise.all(['league', 'past'].map((board) => node.delete(`/boards/${board}`)));
  const boards = Array.from({ length: 9 }, (_, n) => `track-${n}`);
  const scores = players.online.map((user_id, n) => ({ user_id, score: n }));
  for (const board of boards) {
    await node.put(`/boards/${board}`, { writers: 'player' });
    await node.post(`/boards/${board}/scores/batch`, { scores });
  }
  await untilSettled(node);
  const result = (id: string): BenchRequest => ({
    method: 'POST',
    path: '/scores',
    body: { user_id: id, boards: boards.slice(0, 3), score: 1 },
  });
  await bench.measure(node, { name: write, target: 0.25, requests: () => players.requests(result) });
  const entries: Route = { name: read, target: 0.25, request: (id) => ({ path: `/players/${id}/entries` }) };
  await measureWhileListsFill(scene, entries);
  await measureRead(scene, entries);
  await Promise.all(boards.map((board) => node.delete(`/boards/${board}`)));
}
