import { type Db, Prisma } from '../../../../platform/postgres/postgres.js';
import { scan } from '../../../../platform/postgres/scan.js';
import { FinalRanks } from '../../domain/final-ranks.js';

const MOVED_AT_ONCE = 2000;

/** `row` is the entry's address in the table, which stays put because no later change touches a closed ranking. */
type Finisher = [row: string, ranking: number, country: string, group: number | null];
type Move = [
  row: string,
  rank: number,
  countryRank: number | null,
  groupRank: number | null,
  members: number | null,
];

/**
 * Moves the entries of closed rankings to the archive with their final ranks, and returns each one's total. It walks the
 * index. Sorting is a seventh quicker, but writes 650 MB of temporary files per million, which stalls other commits.
 */
export async function moveToArchive(db: Db, rankings: readonly number[]): Promise<number[]> {
  const ranked = Prisma.sql`entries WHERE ranking = ANY (${rankings}::bigint[]) AND is_banned = false`;
  const members = await countMembers(db, ranked);
  const ranks = new Map(rankings.map((ranking) => [ranking, new FinalRanks()]));
  const toMove = ([row, ranking, country, group]: Finisher): Move => {
    const { rank, countryRank, groupRank } = (ranks.get(ranking) as FinalRanks).next(country, group);
    return [row, rank, countryRank, groupRank, members.get(`${ranking} ${group}`) ?? null];
  };
  // One column costs Prisma far less than four.
  const bestFirst = Prisma.sql`
    SELECT json_build_array(ctid, ranking, country, league_group)::text AS json FROM ${ranked}
    ORDER BY ranking, is_banned, sort_key, stamp`;
  for await (const rows of scan<{ json: string }>(db, bestFirst, MOVED_AT_ONCE))
    await move(
      db,
      rows.map(({ json }) => toMove(JSON.parse(json) as Finisher)),
    );
  await db.$executeRaw`DELETE FROM entries WHERE ranking = ANY (${rankings}::bigint[]) AND is_banned = true`;
  return Array.from(ranks.values(), ({ total }) => total);
}

/** By ranking and group. */
async function countMembers(db: Db, ranked: Prisma.Sql): Promise<Map<string, number>> {
  const groups = await db.$queryRaw<{ key: string; members: number }[]>`
    SELECT ranking || ' ' || league_group AS key, count(*)::integer AS members
    FROM ${ranked} AND league_group IS NOT NULL GROUP BY ranking, league_group`;
  return new Map(groups.map(({ key, members }) => [key, members]));
}

function move(db: Db, moves: readonly Move[]): Promise<number> {
  return db.$executeRaw`
    WITH moved AS (
      DELETE FROM entries USING jsonb_array_elements(${JSON.stringify(moves)}::jsonb) AS move
      WHERE ctid = (move->>0)::tid RETURNING *
    )
    INSERT INTO final_entries (ranking, rank, country_rank, group_rank, group_members, country, player_id, score, stamp,
                               metadata, achieved_at, attempts, tier, league_group, league_id)
    SELECT ranking, (value->>1)::integer, (value->>2)::integer, (value->>3)::integer, (value->>4)::integer, country,
           player_id, score, stamp, metadata, achieved_at, attempts, tier, league_group,
           CASE WHEN league_group IS NOT NULL THEN (SELECT board_id FROM closed_seasons WHERE ranking = moved.ranking) END
    FROM moved`;
}
