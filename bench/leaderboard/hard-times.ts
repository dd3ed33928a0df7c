import { once } from 'node:events';
import { connect } from 'node:net';
import pg from 'pg';
import { sleep } from '../../src/kernel/time.js';
import { KEYS } from '../../test/support/keys.js';
import { secondsOf, TARGET_ROUNDS } from '../harness/bench.js';
import { percentile } from '../harness/timing.js';
import { Load } from '../harness/wrk.js';
import { untilSettled } from './checks.js';
import { around, BOARD, score } from './named-board.js';
import { othersDuring, reportOthers } from './others.js';
import type { Scene } from './routes.js';

const ABANDONED_READS = 300;
const BACKUP_ROUNDS = 30;
/** A backup may cost writes a third. */
const BACKUP_TARGET = 2 / 3;

/** Sends the requests, each on a connection of its own, and hangs up without reading. */
async function abandonReads({ node, players }: Scene): Promise<void> {
  const { hostname, port } = new URL(node.url);
  const abandon = async (): Promise<void> => {
    const socket = connect(Number(port), hostname);
    await once(socket, 'connect');
    const request = `GET ${around(players.pick()).path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer ${KEYS.ADMIN_KEY}\r\n\r\n`;
    socket.write(request, () => socket.destroy());
  };
  await Promise.all(Array.from({ length: ABANDONED_READS }, abandon));
}

export async function measureAbandonedReads(scene: Scene): Promise<void> {
  const { bench, stack, node } = scene;
  const name = 'Redis down: 300 reads are abandoned';
  if (!bench.wants(name)) return;
  const aWhile = (): Promise<void> => sleep(1000 * bench.options.seconds);
  const { p99Ms: quietMs } = await othersDuring(scene, aWhile);
  await reportOthers(scene, 'Redis down: the moment that it goes', quietMs, () =>
    stack.redis.kill().then(aWhile),
  );
  await reportOthers(scene, name, quietMs, async () => {
    await abandonReads(scene);
    const seconds = await secondsOf(() => node.get(`/boards/${BOARD}/entries?limit=10`));
    bench.report('Redis down: the top 10 after them', `${(1000 * seconds).toFixed(0)} ms`);
    await aWhile();
  });
  await stack.redis.restart();
  await untilSettled(node);
}

/** A snapshot is held, as `pg_dump` does, for 90 seconds by default. Scores run at full speed throughout. */
export async function measureBackup(scene: Scene): Promise<void> {
  const { bench, stack, node, players } = scene;
  const name = 'submit under a backup';
  if (!bench.wants(name)) return;
  const load = new Load(node.url, players.requests(score));
  const rate = async (): Promise<number> => {
    const { answered, seconds, failed } = await load.run(64, bench.options.seconds);
    if (failed > 0) throw new Error(`${name}: ${failed} requests failed`);
    return answered / seconds;
  };
  const aWhile = (): Promise<void> => sleep(1000 * bench.options.seconds);
  const settledRate = async (rounds: number): Promise<number> => {
    const rates: number[] = [];
    while (rates.length < rounds) rates.push(await rate());
    return percentile(0.5, rates.slice(-TARGET_ROUNDS));
  };
  const [usual, { p99Ms: quietMs }] = [
    await settledRate(1 + TARGET_ROUNDS),
    await othersDuring(scene, aWhile),
  ];
  const backup = new pg.Client(stack.postgres.url);
  await backup.connect();
  await backup.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
  const last = await settledRate(BACKUP_ROUNDS);
  if (last < BACKUP_TARGET * usual) bench.missedTargets.push(name);
  bench.report(
    `${name}, at its end`,
    `${last.toFixed(0)} a second, ${(last / usual).toFixed(2)} of the usual (target 0.67)`,
  );
  await reportOthers(scene, `${name}, 100 a second`, quietMs, aWhile);
  await backup.end();
  load.close();
}
