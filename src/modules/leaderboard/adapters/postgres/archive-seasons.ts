import { appendEvents } from '../../../../platform/events/insert-events.js';
import { type Db, type Postgres, Prisma } from '../../../../platform/postgres/postgres.js';
import type { Board } from '../../domain/board.js';
import { seasonClosedEvent, type TopRow } from '../../domain/season-events.js';
import { moveToArchive } from './move-to-archive.js';

const SEASONS_AT_ONCE = 50;
/** A season of this many entries is archived by itself, so that no reader of a small one waits for it. */
const LARGE_SEASON = 1000;
const ANNOUNCED_STANDINGS = 100;

interface Archived {
  board: Board;
  closedAt: Date;
  total: number;
}

/** Archives every season that is waiting, or those of one board. */
export async function archiveAll(postgres: Postgres, boardId?: number): Promise<void> {
  while (await archiveNext(postgres, boardId));
}

/** Stores the final ranks of the next few seasons and announces them, all at once. `false` if none was waiting. */
export function archiveNext(postgres: Postgres, boardId?: number): Promise<boolean> {
  return postgres.transaction(
    async (db) => {
      const waiting = await nextWaiting(db, boardId);
      if (waiting.length > 0) await announce(db, await storeFinalRanks(db, await claim(db, waiting)));
      return waiting.length > 0;
    },
    { long: true },
  );
}

async function nextWaiting(db: Db, boardId: number | undefined): Promise<number[]> {
  const ofBoard = boardId === undefined ? Prisma.empty : Prisma.sql`AND board_id = ${boardId}`;
  // The tables have no statistics on a ranking that has just filled.
  await db.$executeRaw`
    SELECT set_config(name, 'off', true) FROM unnest('{enable_seqscan,enable_bitmapscan,enable_sort,jit}'::text[]) AS name`;
  const seasons = await db.$queryRaw<{ ranking: number; isLarge: boolean }[]>`
    SELECT ranking::float8, (
      SELECT true FROM entries WHERE ranking = season.ranking ORDER BY is_banned, sort_key OFFSET ${LARGE_SEASON} LIMIT 1
    ) IS NOT NULL AS "isLarge"
    FROM (SELECT ranking FROM closed_seasons WHERE total IS NULL ${ofBoard} ORDER BY ranking LIMIT ${SEASONS_AT_ONCE}) AS season`;
  const firstLarge = seasons.findIndex(({ isLarge }) => isLarge);
  return seasons
    .slice(0, firstLarge === -1 ? undefined : Math.max(1, firstLarge))
    .map(({ ranking }) => ranking);
}

/** Waits for whoever is archiving one of them. Locking in order keeps a board's seasons in order in the feed. */
async function claim(db: Db, rankings: number[]): Promise<number[]> {
  const claimed = await db.$queryRaw<{ ranking: number }[]>`
    SELECT ranking::float8 FROM closed_seasons WHERE ranking = ANY (${rankings}::bigint[]) AND total IS NULL
    ORDER BY closed_seasons.ranking FOR UPDATE`;
  return claimed.map(({ ranking }) => ranking);
}

async function storeFinalRanks(db: Db, rankings: number[]): Promise<Archived[]> {
  const totals = await moveToArchive(db, rankings);
  return db.$queryRaw`
    WITH archived AS (
      UPDATE closed_seasons SET total = (${totals}::integer[])[array_position(${rankings}::bigint[], ranking)]
      WHERE ranking = ANY (${rankings}::bigint[]) RETURNING ranking, board, closed_at, total
    )
    SELECT board, closed_at AS "closedAt", total FROM archived ORDER BY ranking`;
}

async function announce(db: Db, seasons: Archived[]): Promise<void> {
  const tops = await db.$queryRaw<{ top: TopRow[] | null }[]>`
    SELECT (
      SELECT json_agg(top ORDER BY rank) FROM (
        SELECT player_id AS "playerId", rank, score, stamp, country FROM final_entries
        WHERE ranking = season.ranking ORDER BY rank LIMIT ${ANNOUNCED_STANDINGS}
      ) AS top
    ) AS top
    FROM unnest(${seasons.map(({ board }) => board.ranking)}::bigint[]) WITH ORDINALITY AS season (ranking, n) ORDER BY n`;
  await appendEvents(
    db,
    seasons.map(({ board, closedAt, total }, n) =>
      seasonClosedEvent({ board, closedAt: closedAt.getTime(), total }, tops[n]?.top ?? []),
    ),
  );
}
