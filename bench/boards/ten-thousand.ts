import assert from 'node:assert/strict';
import { chunksOf } from '../../src/kernel/collections.js';
import { sleep } from '../../src/kernel/time.js';
import { MAX_BOARDS } from '../../src/modules/leaderboard/domain/board.js';
import { playerToken } from '../../test/support/keys.js';
import { secondsOf } from '../harness/bench.js';
import { Load } from '../harness/wrk.js';
import { reportOthers } from '../leaderboard/others.js';
import type { Scene } from '../leaderboard/routes.js';
import { quietP99, secondsUntil } from './routes.js';

const NAMES = { list: '10,000 boards: a player lists them', reset: '10,000 boards reset at one instant' };
/** Enough for more than the nine a second that the limit allows. */
const LISTS_AT_ONCE = 3;
/** Ample for giving every board its schedule. */
const RESET_LEAD_MS = 45_000;

async function forEachBoard(
  boards: string[],
  call: (board: string) => Promise<{ status: number }>,
): Promise<void> {
  for (const chunk of chunksOf(boards, 100)) {
    for (const { status } of await Promise.all(chunk.map(call)))
      assert(status < 300, `A call was answered ${status}`);
  }
}

export async function measureTenThousandBoards(scene: Scene): Promise<void> {
  const { bench, node, players } = scene;
  if (!Object.values(NAMES).some((name) => bench.wants(name))) return;
  const existing = ((await node.get('/boards')).body as object[]).length;
  const boards = Array.from({ length: MAX_BOARDS - existing }, (_, n) => `level-${n}`);
  await forEachBoard(boards, (board) => node.put(`/boards/${board}`));
  await forEachBoard(boards, (board) =>
    node.post(`/boards/${board}/scores`, { user_id: players.pick(), score: 1 }),
  );
  const quietMs = await quietP99(scene);
  if (bench.wants(NAMES.list)) await reportOthers(scene, NAMES.list, quietMs, () => listAtFullRate(scene));
  if (bench.wants(NAMES.reset)) await measureReset(scene, boards, quietMs);
}

/**
 * The benchmark lifts the rate limit, which would otherwise refuse most of these. wrk reads the megabytes, because here
 * they would delay the timing of the others.
 */
async function listAtFullRate({ bench, node, players }: Scene): Promise<void> {
  const load = new Load(node.url, [{ path: '/boards', credential: playerToken(players.pick()) }]);
  const { answered, seconds, p50Ms, failed } = await load.run(LISTS_AT_ONCE, 3 * bench.options.seconds);
  load.close();
  assert.equal(failed, 0);
  bench.report(
    `${NAMES.list}: its median`,
    `${p50Ms.toFixed(0)} ms, at ${(answered / seconds).toFixed(0)} a second`,
  );
}

async function measureReset(scene: Scene, boards: string[], quietMs: number): Promise<void> {
  const { bench, node } = scene;
  const at = new Date(Math.ceil((Date.now() + RESET_LEAD_MS) / 1000) * 1000);
  const reset = `${at.getUTCSeconds()} ${at.getUTCMinutes()} ${at.getUTCHours()} * * *`;
  await forEachBoard(boards, (board) => node.put(`/boards/${board}`, { reset }));
  assert(Date.now() < at.getTime(), 'The boards were not all scheduled in time');
  await sleep(at.getTime() - Date.now());
  await reportOthers(scene, NAMES.reset, quietMs, async () => {
    const readOne = async (): Promise<void> =>
      assert.equal((await node.get(`/boards/${boards.at(-1)}/entries?season=1`)).status, 200);
    const [one, all] = await Promise.all([
      sleep(50).then(() => secondsOf(readOne)),
      secondsUntil(
        scene,
        "SELECT count(total) FROM closed_seasons WHERE board->>'name' LIKE 'level-%'",
        boards.length,
      ),
    ]);
    bench.report(
      `${NAMES.reset}: its time`,
      `a season is read in ${one.toFixed(2)} s; all are archived after ${all.toFixed(1)} s`,
    );
  });
}
