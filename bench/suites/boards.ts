import {
  measureClosedSeason,
  measureLeague,
  measureLeagueClose,
  measureSeveralBoards,
  openLeague,
} from '../boards/routes.js';
import { measureTenThousandBoards } from '../boards/ten-thousand.js';
import type { Suite } from '../harness/bench.js';
import { BOARD } from '../leaderboard/named-board.js';
import { Population } from '../leaderboard/population.js';

/** The size at which the limit on boards is tried, unless only one size is given. */
const REFERENCE_SIZE = 100_000;

const boards: Suite = async (bench) => {
  const { sizes } = bench.options;
  for (const size of sizes) {
    await bench.withStack({}, async (stack) => {
      bench.heading(`Leagues and seasons, ${size.toLocaleString('en-US')} players`, size);
      const players = new Population(size);
      const scene = { bench, stack, players, node: await stack.serve() };
      await scene.node.put(`/boards/${BOARD}`, { writers: 'player' });
      await openLeague(scene);
      await stack.postgres.query('VACUUM ANALYZE entries');
      await players.arriveAt(scene.node);

      await measureLeague(scene);
      await measureLeagueClose(scene);
      await measureClosedSeason(scene);
      await measureSeveralBoards(scene);
      if (size === REFERENCE_SIZE || sizes.length === 1) await measureTenThousandBoards(scene);
    });
  }
};

export default boards;
