import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { ANONYMOUS_PREFIX } from '../../../src/kernel/pseudonyms.js';
import { type Grant, grantRewards } from '../../../src/modules/rewards/index.js';
import { Client } from '../../support/client.js';
import { eventually } from '../../support/eventually.js';
import { KEYS, playerToken } from '../../support/keys.js';
import type { TestNode } from '../../support/rostrum-process.js';
import { Stack } from '../../support/stack.js';
import { execute, range } from './support.js';

let stack: Stack;
let nodes: TestNode[];
let node: TestNode;

beforeAll(async () => {
  stack = await Stack.start({ ...KEYS, DEVICE_LOGIN: 'true' });
  nodes = await Promise.all([stack.serve(), stack.serve({}, 'api')]);
  [node] = nodes;
});
afterAll(() => stack.close());

const source = { type: 'campaign', campaign: 'launch' } as const;
const grantOf = (playerId: string, n = 0): Grant => ({
  playerId,
  occasion: `test:${n}`,
  source,
  reward: { n },
});
const grant = (...grants: Grant[]) => execute(stack, grantRewards(grants));
const inbox = async (playerId: string, query = '') =>
  (await node.get(`/players/${playerId}/rewards${query}`)).body.rewards;
const claim = (client: Client, playerId: string, id: string, key?: string) =>
  client.post(`/players/${playerId}/rewards/${id}/claim`, undefined, key ? { 'idempotency-key': key } : {});
const rowsOf = (playerId: string) =>
  stack.postgres.query('SELECT FROM rewards WHERE player_id = $1', [playerId]);

it("takes a game with no server from a season's end to a claimed reward", async () => {
  await node.put('/boards/weekly', {
    writers: 'player',
    rewards: [{ from: 0, to: 0, reward: { gems: 500 } }],
  });
  const { user_id, token } = (
    await new Client(node.url).post('/auth/device', { device_secret: randomUUID() })
  ).body;
  const game = node.as(token);
  await game.post('/boards/weekly/scores', { user_id, score: 120 });
  await node.post('/boards/weekly/seasons', { season: 1 });
  const id = await eventually(
    async () => (await game.get(`/players/${user_id}/rewards?claimed=false`)).body.rewards[0].id,
  );
  expect((await claim(game, user_id, id, 'k')).body).toMatchObject({
    first: true,
    reward: { gems: 500 },
    source: { type: 'season', board: 'weekly', season: 1, rank: 0 },
  });
});

it('pays once for an occasion, however often it is granted', async () => {
  const reward = { gems: 100, note: 'a\u0000b' };
  await grant({ ...grantOf('ada'), reward }, grantOf('ada'));
  await grant(grantOf('ada'));
  expect(await inbox('ada')).toEqual([
    { id: expect.any(String), reward, source, granted_at: expect.any(String), claimed_at: null },
  ]);
});

it('makes one of many racing claims the first', async () => {
  await grant(...range(10).map((n) => grantOf('bo', n)));
  const ids: string[] = (await inbox('bo')).map(({ id }) => id);
  const replies = await Promise.all(
    range(8).flatMap((n) => (n % 3 ? ids : ids.toReversed()).map((id) => claim(nodes[n % 2], 'bo', id))),
  );
  expect(replies.map(({ status }) => status)).toEqual(range(80).map(() => 200));
  expect(replies.flatMap(({ body }) => (body.first ? body.id : [])).sort()).toEqual(ids.toSorted());
  expect(await inbox('bo', '?claimed=false')).toEqual([]);
});

it('is first again only under the same Idempotency-Key, from the same caller', async () => {
  await grant(grantOf('cy'));
  const [{ id }] = await inbox('cy');
  const players = nodes.map((node) => node.as(playerToken('cy')));
  const racing = await Promise.all(range(4).map((n) => claim(players[n % 2], 'cy', id, 'k')));
  expect(racing[0].body).toMatchObject({ first: true, reward: { n: 0 }, claimed_at: expect.any(String) });
  for (const { body } of racing) expect(body).toEqual(racing[0].body);
  for (const other of [
    claim(players[0], 'cy', id, 'other'),
    claim(players[0], 'cy', id),
    claim(node, 'cy', id, 'k'),
  ])
    expect((await other).body).toEqual({ ...racing[0].body, first: false });
});

it('pages through the inbox, newest first, and filters it', async () => {
  await grant(...range(7).map((n) => grantOf('di', n)));
  for (const { id, reward } of await inbox('di')) if (reward.n % 2) await claim(node, 'di', id);
  const walk = async (filter: string, cursor = ''): Promise<number[]> => {
    const { rewards, next_cursor } = (
      await node.get(`/players/di/rewards?limit=2&${filter}&cursor=${cursor}`)
    ).body;
    return [
      ...rewards.map(({ reward }) => reward.n),
      ...(next_cursor ? await walk(filter, next_cursor) : []),
    ];
  };
  expect(await Promise.all(['', 'claimed=true', 'claimed=false'].map((filter) => walk(filter)))).toEqual([
    [6, 5, 4, 3, 2, 1, 0],
    [5, 3, 1],
    [6, 4, 2, 0],
  ]);
  expect((await node.get('/players/di/rewards?cursor=x')).body.code).toBe('invalid_cursor');
});

it("keeps a player from another's rewards", async () => {
  await grant(grantOf('ed'));
  const [{ id }] = await inbox('ed');
  const other = node.as(playerToken('flo'));
  expect((await other.get('/players/ed/rewards')).status).toBe(403);
  expect((await claim(other, 'ed', id)).status).toBe(403);
  expect((await claim(other, 'flo', id)).body.code).toBe('reward_not_found');
  expect((await claim(other, 'flo', 'nonsense')).status).toBe(400);
  expect((await inbox('ed'))[0].claimed_at).toBeNull();
});

it('grants nothing to a banned player, and keeps what they had for when the ban ends', async () => {
  await grant(grantOf('gus', 0));
  await node.put('/user/ban/gus');
  await grant(grantOf('gus', 1));
  const [{ id }, ...others] = await inbox('gus');
  expect(others).toEqual([]);
  expect((await claim(node, 'gus', id)).body.code).toBe('player_banned');
  await node.delete('/user/ban/gus');
  expect((await claim(node, 'gus', id)).body).toMatchObject({ first: true, reward: { n: 0 } });
});

it('grants nothing to the anonymous id of an erased player', async () => {
  const [anonymous, lookalike] = [ANONYMOUS_PREFIX + randomUUID(), `${ANONYMOUS_PREFIX}scenes`];
  await grant(grantOf(anonymous), grantOf(lookalike));
  expect([(await rowsOf(anonymous)).length, (await rowsOf(lookalike)).length]).toEqual([0, 1]);
});

it('exports rewards, and erases them with a grant that was in flight', async () => {
  await node.post('/user/create', { user_id: 'hal', display_name: 'Hal', country: 'gb' });
  await grant(grantOf('hal', 0));
  expect((await node.get('/players/hal/export')).body.rewards).toEqual(await inbox('hal'));

  const granter = new pg.Client(stack.postgres.url);
  await granter.connect();
  await granter.query('BEGIN');
  const { text, values } = grantRewards([grantOf('hal', 1)]);
  await granter.query(text, values);
  await node.delete('/user/profile/hal');
  await grant(grantOf('hal', 2));
  const watching = `SELECT FROM pg_stat_activity WHERE application_name = 'rostrum' AND query LIKE '%pg_locks%'`;
  await eventually(async () => expect(await stack.postgres.query(watching)).not.toEqual([]));
  expect(await rowsOf('hal')).toHaveLength(1);
  await granter.query('COMMIT');
  await granter.end();
  await eventually(async () => expect(await rowsOf('hal')).toEqual([]));
});
