import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { eventually } from '../../test/support/eventually.js';
import type { Suite } from '../harness/bench.js';
import { chartOf, type Score } from '../harness/chart.js';
import { withFarUrl } from '../harness/far-postgres.js';
import { inTurns } from '../harness/turns.js';
import type { BenchRequest } from '../harness/wrk.js';
import { untilSettled } from '../leaderboard/checks.js';
import { around, BOARD, openBoard, ownEntry, score, top } from '../leaderboard/named-board.js';
import { Population } from '../leaderboard/population.js';
import type { Scene } from '../leaderboard/routes.js';
import { Nakama, sessionOf } from '../nakama/server.js';

const PLAYERS = 100_000;
const CALLERS = 20_000;
const RECORDS = `/v2/leaderboard/${BOARD}`;

interface Pair {
  name: string;
  /** Times Nakama. */
  target: number;
  ours: (id: string) => BenchRequest;
  theirs: (id: string) => BenchRequest;
  /** How many entries an answer holds. */
  rows: number;
}

const SUBMIT: Pair = {
  name: 'submit',
  target: 4,
  ours: score,
  theirs: () => ({ method: 'POST', path: RECORDS, body: { score: '1' } }),
  rows: 1,
};
const FAR_SUBMIT: Pair = { ...SUBMIT, name: 'submit, Postgres 2 ms away', target: 3 };
const READS: Pair[] = [
  {
    name: 'own entry',
    target: 4.5,
    ours: ownEntry,
    theirs: (id) => ({ path: `${RECORDS}?owner_ids=${id}` }),
    rows: 1,
  },
  {
    name: 'around me, 11 rows',
    target: 7.5,
    ours: around,
    theirs: (id) => ({ path: `${RECORDS}/owner/${id}?limit=11` }),
    rows: 11,
  },
  { name: 'top 10', target: 7, ours: top(10), theirs: () => ({ path: `${RECORDS}?limit=10` }), rows: 10 },
  {
    name: 'top 100',
    target: 16,
    ours: top(100),
    theirs: () => ({ path: `${RECORDS}?limit=100` }),
    rows: 100,
  },
];

/** Nakama ranks from a cache that it fills after it has started. */
function untilRanked(
  url: string,
  { method, path, body, credential }: BenchRequest,
  rows: number,
): Promise<void> {
  return eventually(async () => {
    const headers = { authorization: `Bearer ${credential}` };
    const text = await (await fetch(url + path, { method, headers, body: JSON.stringify(body) })).text();
    assert((text.match(/"rank":/g)?.length ?? 0) >= rows, `Nakama answered ${text}`);
  });
}

async function compare({ bench, node, players }: Scene, url: string, pair: Pair): Promise<Score[]> {
  const { name, target, rows } = pair;
  if (!bench.wants(name)) return [];
  const sessions = new Map(players.online.map((id) => [id, sessionOf(id)]));
  const requests = players.requests((id) => ({ ...pair.theirs(id), credential: sessions.get(id) }));
  await untilRanked(url, requests[0] as BenchRequest, rows);
  const [ours, theirs] = await inTurns(bench, [
    // The write-behind must not spill into Nakama's turn.
    { url: node.url, requests: players.requests(pair.ours), after: () => untilSettled(node) },
    { url, requests },
  ]);
  const [times, ceiling] = [ours / theirs, (await bench.bareRate()) / theirs];
  if (times < target) bench.missedTargets.push(`${name} (beside Nakama)`);
  bench.report(
    name,
    `${ours.toFixed(0)} against ${theirs.toFixed(0)} req/s: ${times.toFixed(1)} times (target ${target}; the bare route is ${ceiling.toFixed(1)} times)`,
  );
  return [{ name, times, target }];
}

const suite: Suite = async (bench) => {
  const { nakama: program, chart } = bench.options;
  if (!program) return console.log('\nNot run beside Nakama: give its program with --nakama.');
  await bench.withStack({}, async (stack) => {
    const [nakama, players] = [new Nakama(program, stack), new Population(PLAYERS, CALLERS)];
    bench.heading('Beside Nakama');
    const scene = { bench, stack, players, node: await stack.serve() };
    await openBoard(scene);
    await stack.postgres.query('VACUUM ANALYZE entries');
    await nakama.seed(players.ids);
    await players.arriveAt(scene.node);
    const scores: Score[] = [];
    await nakama.serve(stack.postgres.url, async (url) => {
      for (const pair of [...READS, SUBMIT]) scores.push(...(await compare(scene, url, pair)));
    });
    await scene.node.stop();
    await withFarUrl(stack, async (farUrl) => {
      const node = await stack.serve({ DATABASE_URL: farUrl });
      await players.arriveAt(node);
      await nakama.serve(
        farUrl,
        async (url) => void scores.push(...(await compare({ ...scene, node }, url, FAR_SUBMIT))),
      );
      await node.stop();
    });
    if (chart) writeFileSync(chart, chartOf(scores));
  });
};
export default suite;
