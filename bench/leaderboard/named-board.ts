import { randomInt, randomUUID } from 'node:crypto';
import { withFarPostgres } from '../harness/far-postgres.js';
import type { BenchRequest } from '../harness/wrk.js';
import { untilSettled } from './checks.js';
import { measureWhileListsFill } from './country-lists.js';
import { COUNTRIES } from './population.js';
import { measureRead, measureWrite, type Route, type Scene } from './routes.js';

/** Games write to named boards, so this one gives the headline figures. */
export const BOARD = 'arena';
const ENTRIES = `/boards/${BOARD}/entries`;
/** More than a node answers, so that no key is sent twice. */
const NEW_KEYS_PER_SECOND = 25_000;

export const score = (id: string): BenchRequest => ({
  method: 'POST',
  path: `/boards/${BOARD}/scores`,
  body: { user_id: id, score: 1 },
});
export const ownEntry = (id: string): BenchRequest => ({ path: `${ENTRIES}/${id}` });
export const around = (id: string): BenchRequest => ({ path: `${ENTRIES}/${id}/around` });
export const top = (limit: number) => (): BenchRequest => ({ path: `${ENTRIES}?limit=${limit}` });
const countryTop = (_id: string, n: number): BenchRequest => ({
  path: `${ENTRIES}?limit=100&country=${COUNTRIES[n % COUNTRIES.length]}`,
});

export async function openBoard({ bench, stack, node, players }: Scene): Promise<void> {
  await node.put(`/boards/${BOARD}`, { writers: 'player' });
  bench.report('CSV import to a named board', `${(await players.importInto(stack, BOARD)).toFixed(2)} s`);
  await untilSettled(node);
}

export async function measureNamedBoard(scene: Scene): Promise<void> {
  const depth = scene.players.ids.length - 100;
  const reads: Route[] = [
    { name: 'own entry', target: 0.6, request: ownEntry },
    { name: 'around me, 11 rows', target: 0.45, request: around },
    { name: 'top 10', target: 0.78, request: top(10) },
    { name: 'top 100', target: 0.65, request: top(100) },
    { name: "a country's top 100", target: 0.4, request: countryTop },
    {
      name: '100 rows from a random depth',
      request: () => ({ path: `${ENTRIES}?limit=100&offset=${randomInt(depth)}` }),
    },
  ];
  await measureWrite(scene, { name: 'submit', target: 0.42, request: score });
  await measureWhileListsFill(scene, { name: 'own entry', request: ownEntry });
  for (const route of reads) await measureRead(scene, route);
  await measureWrite(scene, {
    name: 'submit with a fresh Idempotency-Key',
    target: 0.32,
    request: (id) => ({ ...score(id), headers: { 'Idempotency-Key': randomUUID() } }),
    count: NEW_KEYS_PER_SECOND * scene.bench.longestLoadSeconds,
  });
  await measureFar(scene, { name: 'submit, Postgres 2 ms away', target: 0.28, request: score });
}

async function measureFar(scene: Scene, route: Route): Promise<void> {
  if (!scene.bench.wants(route.name)) return;
  await scene.node.stop();
  await withFarPostgres(scene.stack, async (node) => {
    await scene.players.arriveAt(node);
    await measureWrite({ ...scene, node }, route);
  });
  scene.node = await scene.stack.serve();
  await scene.players.arriveAt(scene.node);
}

export async function measureWithRedisDown(scene: Scene): Promise<void> {
  const { bench, stack, node } = scene;
  const routes: Route[] = [
    { name: 'Redis down: own entry', target: 0.135, request: ownEntry },
    { name: 'Redis down: submit', target: 0.105, request: score },
    { name: 'Redis down: around me', target: 0.03, request: around },
    { name: 'Redis down: top 100', request: top(100) },
    { name: "Redis down: a country's top 100", request: countryTop },
  ].filter(({ name }) => bench.wants(name));
  if (routes.length === 0) return;
  await stack.redis.kill();
  for (const route of routes) await measureRead(scene, route);
  await stack.redis.restart();
  await untilSettled(node);
}
