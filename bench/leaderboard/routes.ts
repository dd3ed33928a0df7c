import { randomInt, randomUUID } from 'node:crypto';
import { chunksOf } from '../../src/kernel/collections.js';
import { KEYS, playerToken } from '../../test/support/keys.js';
import type { TestNode } from '../../test/support/rostrum-process.js';
import type { Stack } from '../../test/support/stack.js';
import type { Bench, Case } from '../harness/bench.js';
import { type Contender, inTurns } from '../harness/turns.js';
import type { BenchRequest } from '../harness/wrk.js';
import { assertRanksRight, pointsCheck } from './checks.js';
import { type Population, skewed, uniform } from './population.js';

export interface Scene {
  bench: Bench;
  stack: Stack;
  node: TestNode;
  players: Population;
}

export type Route = Omit<Case, 'requests'> & {
  request: (id: string, n: number) => BenchRequest;
  /** How many requests to prepare, where none may be sent twice. */
  count?: number;
};

const BOARDS = 1000;
const NEW_TOKENS_PER_SECOND = 15_000;
const admin = KEYS.ADMIN_KEY;

export const submit = (id: string): BenchRequest => ({
  method: 'POST',
  path: '/score/submit',
  body: { user_id: id, score_worth: 1 },
});
export const ownRank = (id: string): BenchRequest => ({ path: `/user/profile/${id}` });

export const aroundMe = (id: string): BenchRequest => ({ path: `/boards/global/entries/${id}/around` });
export const top = (limit: number) => (): BenchRequest => ({ path: `/leaderboard?limit=${limit}` });

function otherReads(players: Population): Route[] {
  const friends = Array.from({ length: 500 }, () => Array.from({ length: 20 }, () => players.pick()).join());
  return [
    {
      name: '20 friends',
      request: (_id, n) => ({ path: `/boards/global/entries?user_ids=${friends[n % friends.length]}` }),
    },
    { name: 'a board', request: () => ({ path: '/boards/global' }) },
  ];
}

export async function measureRead(
  { bench, stack, node, players }: Scene,
  route: Route,
  pick = uniform,
): Promise<void> {
  const requests = (): BenchRequest[] => players.requests(route.request, pick, route.count);
  await bench.measure(node, {
    ...route,
    requests,
    check: () => assertRanksRight(stack, node, players.pick()),
  });
}

export async function measureWrite(
  { bench, stack, node, players }: Scene,
  route: Route,
  pick = uniform,
): Promise<void> {
  if (!bench.wants(route.name)) return;
  const requests = (): BenchRequest[] => players.requests(route.request, pick, route.count);
  await bench.measure(node, { ...route, requests, check: await pointsCheck(stack, node) });
}

export async function measureGlobalBoard(scene: Scene): Promise<void> {
  await measureWrite(scene, { name: 'global board: submit', target: 0.32, request: submit });
  await measureRead(scene, { name: 'global board: own rank', target: 0.47, request: ownRank });
  await measureRead(scene, { name: 'global board: top 100', target: 0.41, request: top(100) });
}

export async function measureOtherLoads(scene: Scene): Promise<void> {
  await measureWrite(scene, { name: 'submit, skewed players', request: submit }, skewed);
  await measureRead(scene, { name: 'own rank, skewed players', request: ownRank }, skewed);
  for (const connections of [1, 512]) {
    await measureWrite(scene, { name: `submit, ${connections} connections`, connections, request: submit });
    await measureRead(scene, { name: `own rank, ${connections} connections`, connections, request: ownRank });
  }
  for (const route of otherReads(scene.players)) await measureRead(scene, route);
}

/** A node checks a token's signature once. Here it has seen none of them. */
export async function measureFirstRequests({ bench, node, players }: Scene): Promise<void> {
  const count = NEW_TOKENS_PER_SECOND * bench.longestLoadSeconds;
  for (const [name, request] of Object.entries({ submit, 'own rank': ownRank })) {
    const withNewToken = (id: string): BenchRequest => ({
      ...request(id),
      credential: playerToken(id, { jti: randomUUID() }),
    });
    await bench.measure(node, {
      name: `${name}, a new token on every request`,
      requests: () => players.requests(withNewToken, uniform, count),
    });
  }
}

/** Routes that a game's server or an operator calls. */
export async function measureManagement({ bench, node, players }: Scene): Promise<void> {
  const newPlayer = { display_name: 'New', country: 'nz' };
  const routes: Route[] = [
    {
      name: 'change a level',
      request: (id, n) => ({ method: 'PATCH', path: `/user/profile/${id}`, body: { level: n } }),
    },
    {
      name: 'change a name',
      request: (id, n) => ({
        method: 'PATCH',
        path: `/user/profile/${id}`,
        body: { display_name: `Name ${n}` },
      }),
    },
    {
      name: 'correct a score',
      request: (id) => ({
        method: 'PUT',
        path: `/boards/global/entries/${id}`,
        body: { score: randomInt(1e6) },
      }),
    },
    {
      name: 'issue a player token',
      request: (id) => ({ method: 'POST', path: '/auth/player-tokens', body: { user_id: id } }),
    },
    { name: 'poll the event feed', request: () => ({ path: '/events' }) },
    { name: 'list seasons', request: () => ({ path: '/boards/global/seasons' }) },
    { name: 'create a player', request: () => ({ method: 'POST', path: '/user/create', body: newPlayer }) },
  ];
  for (const { name, request } of routes) {
    await bench.measure(node, {
      name,
      requests: () => players.requests((id, n) => ({ ...request(id, n), credential: admin })),
    });
  }
}

export async function measureManyBoards({ bench, node, players }: Scene): Promise<void> {
  const name = '1,000 boards against one (target 0.80)';
  if (!bench.wants(name)) return;
  const spreadOver = (boards: number): Contender => ({
    url: node.url,
    requests: players.requests((id) => ({
      method: 'POST',
      path: `/boards/b${boards}-${randomInt(boards)}/scores`,
      body: { user_id: id, score: 1 },
    })),
  });
  const names = ['b1-0', ...Array.from({ length: BOARDS }, (_, n) => `b${BOARDS}-${n}`)];
  for (const chunk of chunksOf(names, 50))
    await Promise.all(chunk.map((name) => node.put(`/boards/${name}`, { writers: 'player' })));
  const [toOne, toMany] = await inTurns(bench, [spreadOver(1), spreadOver(BOARDS)]);
  if (toMany < 0.8 * toOne) bench.missedTargets.push(name);
  bench.report(
    name,
    `${(toMany / toOne).toFixed(2)}: ${toMany.toFixed(0)} against ${toOne.toFixed(0)} req/s`,
  );
  for (const chunk of chunksOf(names, 50))
    await Promise.all(chunk.map((name) => node.delete(`/boards/${name}`)));
}
