import type { Suite } from '../harness/bench.js';
import { untilSettled } from '../leaderboard/checks.js';
import { measureAbandonedReads, measureBackup } from '../leaderboard/hard-times.js';
import { measureHeavyWork, measureIndex, measureStalls } from '../leaderboard/heavy-work.js';
import { measureNamedBoard, measureWithRedisDown, openBoard } from '../leaderboard/named-board.js';
import { Population } from '../leaderboard/population.js';
import {
  measureFirstRequests,
  measureGlobalBoard,
  measureManagement,
  measureManyBoards,
  measureOtherLoads,
} from '../leaderboard/routes.js';
import { measureTwoNodes } from '../leaderboard/two-nodes.js';

/** The size that the targets are set at. The longer list of cases runs there, or at the only size given. */
const REFERENCE_SIZE = 100_000;

const leaderboard: Suite = async (bench) => {
  const { sizes } = bench.options;
  for (const size of sizes) {
    await bench.withStack({}, async (stack) => {
      bench.heading(`Leaderboard, ${size.toLocaleString('en-US')} players`, size);
      const players = new Population(size);
      bench.report('CSV import', `${(await players.importInto(stack)).toFixed(2)} s`);
      const scene = { bench, stack, players, node: await stack.serve() };
      await scene.node.put('/boards/global', { writers: 'player' });
      await untilSettled(scene.node);
      await players.arriveAt(scene.node);

      if (size >= REFERENCE_SIZE) await measureIndex(scene);
      await openBoard(scene);
      // What autovacuum would have done long ago on a board that grew over time.
      await stack.postgres.query('VACUUM ANALYZE entries');
      await measureNamedBoard(scene);
      if (size >= REFERENCE_SIZE || sizes.length === 1) await measureWithRedisDown(scene);
      if (size === REFERENCE_SIZE || sizes.length === 1) {
        await measureGlobalBoard(scene);
        await measureOtherLoads(scene);
        await measureTwoNodes(scene);
        await measureAbandonedReads(scene);
        await measureBackup(scene);
        await measureManyBoards(scene);
        await measureStalls(scene);
        await measureManagement(scene);
        await measureFirstRequests(scene);
      }
      if (size > REFERENCE_SIZE) await measureHeavyWork(scene);
    });
  }
};

export default leaderboard;
