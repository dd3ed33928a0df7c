import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from '../../src/kernel/time.js';
import { secondsOf } from '../harness/bench.js';
import { residentMib } from '../harness/memory.js';
import { Load } from '../harness/wrk.js';
import { untilSettled } from './checks.js';
import { redisBytes } from './footprint.js';
import { Population } from './population.js';
import { ownRank, type Scene, submit } from './routes.js';

const BULK_ITEMS = 100_000;
const INDEX_TARGET = { entries: 1_000_000, mib: 300, timesPipe: 2 };

async function command({ stack }: Scene, ...args: string[]): Promise<void> {
  const { code, stderr } = await stack.run(args);
  assert.equal(code, 0, stderr);
}

/** Sends text that is already serialised and leaves the reply unparsed, so that the time is the service's. */
async function send({ node, stack }: Scene, path: string, body?: string): Promise<void> {
  const headers = { authorization: `Bearer ${stack.env.ADMIN_KEY}`, 'content-type': 'application/json' };
  const response = await fetch(node.url + path, { method: body ? 'POST' : 'GET', headers, body });
  const bytes = await response.arrayBuffer();
  assert(response.ok && !Buffer.from(bytes).includes('"error"'), `${path}: ${response.status}`);
}

/** Each call prepares a new piece of work. */
function heavyWork(scene: Scene): Record<string, () => () => Promise<unknown>> {
  const { players, stack } = scene;
  return {
    'bulk submit of 100,000': () => {
      const body = JSON.stringify({
        scores: Array.from({ length: BULK_ITEMS }, () => submit(players.pick()).body),
      });
      return () => send(scene, '/score/submit_multiple', body);
    },
    'whole-board stream': () => () => send(scene, '/leaderboard'),
    verify: () => () => command(scene, 'verify'),
    rebuild: () => () => command(scene, 'rebuild'),
    'bulk create of 100,000': () => {
      const users = new Population(BULK_ITEMS).ids.map((user_id) => ({
        user_id,
        display_name: 'Bulk',
        country: 'nz',
      }));
      const body = JSON.stringify({ users });
      return () => send(scene, '/user/create_multiple', body);
    },
    'CSV import of 100,000': () => () => new Population(BULK_ITEMS).importInto(stack),
  };
}

export async function measureHeavyWork(scene: Scene): Promise<void> {
  const { bench, node } = scene;
  for (const [name, prepare] of Object.entries(heavyWork(scene))) {
    if (!bench.wants(name)) continue;
    await untilSettled(node);
    const seconds = await secondsOf(prepare());
    bench.report(name, `${seconds.toFixed(2)} s, node ${residentMib(node.process.child.pid).toFixed(0)} MiB`);
  }
}

/** The p99 of ordinary requests, five reads to one write, while each piece of heavy work runs beside them. */
export async function measureStalls(scene: Scene): Promise<void> {
  const { bench, node, players } = scene;
  const cases = Object.entries(heavyWork(scene)).filter(([name]) => bench.wants(`p99 beside ${name}`));
  if (cases.length === 0) return;
  const load = new Load(
    node.url,
    players.requests((id, n) => (n % 6 === 0 ? submit(id) : ownRank(id))),
  );
  await load.run(64, 2);
  const usual = (await load.run(64, bench.options.seconds)).p99Ms;
  for (const [name, prepare] of cases) {
    await untilSettled(node);
    const work = prepare();
    const { p99Ms, failed } = await load.runDuring(64, () => sleep(100).then(work));
    assert.equal(failed, 0);
    if (p99Ms > 10 * usual) bench.missedTargets.push(`p99 beside ${name}`);
    bench.report(
      `p99 beside ${name}`,
      `${p99Ms.toFixed(0)} ms, ${(p99Ms / usual).toFixed(1)} times the usual ${usual.toFixed(1)} ms (target 10)`,
    );
  }
  load.close();
}

/** The index's memory, and a rebuild after a flush beside `redis-cli --pipe` loading the same keys. */
export async function measureIndex(scene: Scene): Promise<void> {
  const { bench, stack, node } = scene;
  if (!bench.wants('index: memory and rebuild')) return;
  const mib = (await redisBytes(stack)) / 2 ** 20;
  bench.report('index: Redis memory', `${mib.toFixed(0)} MiB`);
  const file = await dumpAsCommands(scene);
  await node.stop();
  await stack.redis.flush();
  const input = openSync(file, 'r');
  const start = performance.now();
  execFileSync('redis-cli', ['-u', stack.redis.url, '--pipe'], { stdio: [input, 'ignore', 'inherit'] });
  const piped = (performance.now() - start) / 1000;
  closeSync(input);
  await stack.redis.flush();
  const rebuilt = await secondsOf(() => command(scene, 'rebuild'));
  if (scene.players.ids.length === INDEX_TARGET.entries) {
    if (mib > INDEX_TARGET.mib) bench.missedTargets.push('index: Redis memory');
    if (rebuilt > INDEX_TARGET.timesPipe * piped) bench.missedTargets.push('index: rebuild');
  }
  bench.report(
    'index: rebuild, start-up included',
    `${rebuilt.toFixed(2)} s, ${(rebuilt / piped).toFixed(2)} times the ${piped.toFixed(2)} s of redis-cli --pipe`,
  );
  const started = await secondsOf(async () => (scene.node = await stack.serve()));
  bench.report('index: start-up of a node', `${started.toFixed(2)} s`);
  await scene.players.arriveAt(scene.node);
}

/** One command per field or member, as a bulk loader is usually fed. */
async function dumpAsCommands({ stack }: Scene): Promise<string> {
  const file = join(stack.folder, 'index.resp');
  const output = openSync(file, 'w');
  const encode = (...parts: string[]): string =>
    `*4\r\n${parts.map((part) => `$${Buffer.byteLength(part)}\r\n${part}\r\n`).join('')}`;
  for (const key of await stack.redis.keys('rostrum:leaderboard:*')) {
    const type = await stack.redis.callOnKey('TYPE', key);
    if (type !== 'hash' && type !== 'zset') continue;
    const read =
      type === 'hash'
        ? stack.redis.callOnKey('HGETALL', key)
        : stack.redis.callOnKey('ZRANGE', key, 0, -1, 'WITHSCORES');
    const flat = ((await read) as string[]).flat();
    const commands: string[] = [];
    for (let n = 0; n < flat.length; n += 2) {
      const [name = '', value = ''] = flat.slice(n, n + 2);
      commands.push(
        type === 'hash' ? encode('HSET', key, name, value) : encode('ZADD', key, String(value), name),
      );
    }
    writeSync(output, commands.join(''));
  }
  closeSync(output);
  return file;
}
