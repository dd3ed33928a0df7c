import type { KeyedPostgres, RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { Board } from '../../domain/board.js';
import type { Standing } from '../../domain/entry.js';
import { ENTRY_COLUMNS, type StandingRow, toStanding } from '../prisma/rows.js';

/** Some players of a board or, with `isGroup`, the league group of one. */
export interface Wanted {
  readonly board: Board | undefined;
  readonly playerIds: readonly string[];
  readonly isGroup?: boolean;
}

const WANTED_ENTRY = entryOf('wanted.id', 'wanted.ranking');

/**
 * A subquery for the entry that two columns of the enclosing query name. Given two equalities, a plan made before the
 * table was analysed may walk the whole ranking instead.
 */
export function entryOf(playerId: string, ranking: string): Prisma.Sql {
  return Prisma.raw(`(
    SELECT * FROM (
      SELECT ctid, * FROM entries WHERE (player_id, ranking) >= (${playerId}, ${ranking}) ORDER BY player_id, ranking LIMIT 1
    ) AS next WHERE player_id = ${playerId} AND ranking = ${ranking})`);
}

export function inSnapshot<T>(keyed: KeyedPostgres, work: (db: RawDb) => Promise<T>): Promise<T> {
  return keyed.transaction(async (db) => {
    const isolating = db.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`;
    return (await Promise.all([isolating, work(db)]))[1];
  });
}

export async function boardsByName(db: RawDb, names: readonly string[]): Promise<Map<string, Board>> {
  const rows = await db.$queryRaw<{ state: Board }[]>`
    SELECT state FROM boards WHERE name = ANY (${[...new Set(names)]}::text[])`;
  return new Map(rows.map(({ state }) => [state.name, state]));
}

export async function hasEntries(db: RawDb, { ranking }: Board): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT FROM entries WHERE ranking = ${ranking} ORDER BY is_banned, sort_key LIMIT 1`;
  return rows.length > 0;
}

/** The standings of each wanted list, not yet ranked. */
export async function readStandings(db: RawDb, lists: readonly Wanted[]): Promise<Map<string, Standing>[]> {
  const found = new Map<number, Map<string, Standing>>();
  const rows = await Promise.all([false, true].map((isGroup) => readRows(db, lists, isGroup)));
  for (const { list, ...row } of rows.flat()) {
    found.getOrInsertComputed(list, () => new Map<string, Standing>()).set(row.playerId, toStanding(row));
  }
  return lists.map((_wanted, list) => found.get(list) ?? new Map<string, Standing>());
}

async function readRows(
  db: RawDb,
  lists: readonly Wanted[],
  ofGroups: boolean,
): Promise<(StandingRow & { list: number })[]> {
  const keys = lists.flatMap(({ board, playerIds, isGroup = false }, list) =>
    board && isGroup === ofGroups ? playerIds.map((id) => ({ list, ranking: board.ranking, id })) : [],
  );
  if (keys.length === 0) return [];
  const source = ofGroups
    ? Prisma.sql`entries WHERE ranking = wanted.ranking AND league_group = (SELECT league_group FROM ${WANTED_ENTRY} AS own)`
    : Prisma.sql`${WANTED_ENTRY} AS own`;
  return db.$queryRaw`
    SELECT list, found.*
    FROM json_to_recordset(${JSON.stringify(keys)}::json) AS wanted (list integer, ranking bigint, id text),
    LATERAL (SELECT ${ENTRY_COLUMNS} FROM ${source} OFFSET 0) AS found`;
}
