import assert from 'node:assert/strict';
import { CONNECTIONS } from '../harness/bench.js';
import { Load } from '../harness/wrk.js';
import type { Route, Scene } from './routes.js';

const LONGEST_FILL_SECONDS = 300;

/** After an import or a rebuild, the first reads of entries fill their countries' lists, and Postgres answers meanwhile. */
export async function measureWhileListsFill(
  { bench, node, players }: Scene,
  { name, request }: Route,
): Promise<void> {
  if (!bench.wants(name)) return;
  const load = new Load(node.url, players.requests(request));
  const readsFromPostgres = (): Promise<number> =>
    node.metric('rostrum_leaderboard_reads_total', 'store="postgres"');
  let [answered, seconds, isFilling] = [0, 0, true];
  while (isFilling) {
    const before = await readsFromPostgres();
    const round = await load.run(CONNECTIONS, 1);
    assert(
      round.failed === 0 && seconds < LONGEST_FILL_SECONDS,
      `${name}: reads failed, or the lists did not fill`,
    );
    answered += round.answered;
    seconds += round.seconds;
    // Postgres may take the whole first round to count a large board.
    isFilling = round.answered === 0 || (await readsFromPostgres()) > before;
  }
  load.close();
  bench.report(
    `${name}, while country lists fill`,
    `${(answered / seconds).toFixed(0)} req/s for ${seconds.toFixed(0)} s`,
  );
}
