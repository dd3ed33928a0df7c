import type { RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import type { Standing } from '../../domain/entry.js';
import { pageOf, windowOf } from '../../domain/paging.js';
import type { Page, PageQuery } from '../../domain/queries.js';
import { ENTRY_COLUMNS, type StandingRow, toStanding } from '../prisma/rows.js';
import {
  countBefore,
  type CountedBoard,
  entriesOfRange,
  placeOf,
  type RankQuestion,
  ROW_IN_RANGE,
} from './range-walks.js';
import { readStandings } from './reads.js';

interface Asked {
  readonly query: PageQuery;
  readonly on: CountedBoard;
}

interface Window extends Asked {
  readonly start: number;
  readonly end: number;
}

/** However many pages there are, this takes three statements: the players to centre on, their ranks, and the rows. */
export async function readPages(
  db: RawDb,
  boards: ReadonlyMap<string, CountedBoard>,
  queries: readonly PageQuery[],
): Promise<(Page | undefined)[]> {
  const asked = queries.flatMap((query) => {
    const on = boards.get(query.board);
    return on ? { query, on } : [];
  });
  const windows = await findWindows(db, asked);
  const rows = await readRows(db, windows);
  const pages = new Map(
    windows.map(({ query, on, start }, n) => {
      const standings = (rows.get(n) ?? []).map((row, m): Standing =>
        toStanding(query.country ? { ...row, countryRank: start + m } : row),
      );
      return [query, pageOf(on.board, query, on.counts.total(query.country), start, standings)];
    }),
  );
  return queries.map((query) => pages.get(query));
}

async function findWindows(db: RawDb, asked: readonly Asked[]): Promise<Window[]> {
  const centres = await readStandings(
    db,
    asked.map(({ on, query: { anchor } }) => ({
      board: on.board,
      playerIds: anchor.type === 'around' ? [anchor.playerId] : [],
    })),
  );
  const places = asked.map((page, n) => anchorPlace(page, centres[n]));
  const ranks = await countBefore(
    db,
    places.filter((place) => place !== undefined),
  );
  return asked.map(({ query, on }, n) => {
    const found = places[n] && ranks.shift();
    const index =
      query.anchor.type === 'offset' ? query.anchor.offset : found?.[query.country ? 'countryRank' : 'rank'];
    const window =
      index === undefined ? { start: 0, end: 0 } : windowOf(query, index, on.counts.total(query.country));
    return { query, on, ...window };
  });
}

/** The place that the page is counted from, unless it has an offset or is around a player who is not in the list. */
function anchorPlace(
  { on, query }: Asked,
  centre: Map<string, Standing> | undefined,
): RankQuestion | undefined {
  const { anchor, country = '' } = query;
  if (anchor.type === 'offset') return undefined;
  if (anchor.type === 'around') {
    const entry = centre?.get(anchor.playerId)?.entry;
    return entry && !entry.isBanned && (!country || entry.country === country)
      ? placeOf(on, entry)
      : undefined;
  }
  const { sortKey, stamp } = anchor.boundary;
  // A ranking's stamps have one length, so only the boundary's own lies between it and this longer one.
  return { on, country, sortKey, stamp: anchor.type === 'after' ? `${stamp}~` : stamp };
}

/** By the index of their window. */
async function readRows(db: RawDb, windows: readonly Window[]): Promise<Map<number, StandingRow[]>> {
  const ranges = windows.flatMap(({ query: { country }, on, start, end }, page) =>
    Array.from(on.counts.slices(start, end, country), (slice) => ({
      ...slice,
      page,
      ranking: on.board.ranking,
      of: country,
    })),
  );
  const rows = await db.$queryRaw<(StandingRow & { page: number })[]>`
    SELECT page, found.* FROM json_to_recordset(${JSON.stringify(ranges)}::json) AS range (page integer, ranking bigint,
      "sortKey" float8, stamp text, size integer, before integer, skip integer, take integer, of text),
    LATERAL (
      SELECT * FROM (SELECT ${ENTRY_COLUMNS}, range.before + (${ROW_IN_RANGE})::integer AS rank FROM ${entriesOfRange()}) AS walked
      WHERE range.of IS NULL OR country = range.of OFFSET range.skip LIMIT range.take
    ) AS found ORDER BY page, rank`;
  const byPage = new Map<number, StandingRow[]>();
  for (const { page, ...row } of rows) byPage.getOrInsertComputed(page, () => []).push(row);
  return byPage;
}
