import { Prisma } from '../../../../platform/postgres/postgres.js';
import { capacityOf, PAGE_TEXT_BYTES } from '../../domain/excerpt.js';
import { LANE_COUNT, SHARED_LANE } from '../../domain/lanes.js';
import type { Listing, Sort } from '../../domain/listing.js';
import { lowestBestScore } from '../../domain/scores.js';
import { listOf, POST_FIELDS, tallyOf, withHead } from './documents.js';

// A list can be read in two ways. A walk follows the sort's index and skips the posts that fail a filter. A gather
// takes the posts that pass one filter from that filter's index, and sorts them. Each stops at a budget of posts.

const { sql, raw } = Prisma;

export const FILTERS = ['authorId', 'search', 'channel', 'minVote'] as const;
export type Filter = (typeof FILTERS)[number];

/** `new` has none: its order is that of the ids. */
const SCORE_COLUMNS: Record<Sort, string | undefined> = {
  top: 'votes_count',
  new: undefined,
  hot: 'hot',
  best: 'best',
  controversial: 'controversial',
};
const EVERY_LANE = Array.from({ length: LANE_COUNT }, (_, lane) => raw(String(lane)));
const TRUE = raw('true');

/**
 * If the budget runs out, the last row says so, and has no title if it fails a filter. After a list's first walk, posts
 * below `min_vote` are skipped inside the index, which is far quicker, and do not count towards the budget.
 */
export function walkQuery(listing: Listing, budget: number, isFirst: boolean): Prisma.Sql {
  const isInIndex = !isFirst || listing.sort === 'top';
  const condition = sql`${isAhead(listing)} AND ${isAboveFloor(listing)} AND ${isInIndex ? isWithin(listing) : TRUE}`;
  const places = sql`
    SELECT *, row_number() OVER () = ${budget}::bigint AS is_last
    FROM (${inOrder(listing, listing.sort, condition, budget)}) AS ordered`;
  return withHead({ value: rowsAt(isFirst ? places : siftedByAuthor(places, listing, budget), listing) });
}

/**
 * Drops others' posts by a hash of the author's ids, which is ten times as quick as reading each post. An author of
 * `budget` posts or more is not worth it. The array hides the list's size, or Postgres might choose not to hash it.
 */
function siftedByAuthor(places: Prisma.Sql, listing: Listing, budget: number): Prisma.Sql {
  if (listing.authorId === undefined) return places;
  return sql`
    WITH own AS MATERIALIZED (${postsPassing('authorId', listing, budget)})
    SELECT * FROM (${places}) AS walked
    WHERE is_last OR (SELECT count(*) FROM own) = ${budget}::bigint OR id IN (SELECT unnest(ARRAY(SELECT id FROM own)))`;
}

/** Gives null if `budget` or more posts pass the filter. */
export function gatherQuery(listing: Listing, filter: Filter, budget: number): Prisma.Sql {
  const scored = sql`SELECT tally.* FROM kept, ${tallyOf('kept')}`;
  const places = sql`
    SELECT ${placeColumns(listing.sort)}, false AS is_last FROM (${scored}) AS scored
    WHERE ${isAhead(listing)} ORDER BY ${orderOf(listing.sort)} OFFSET 0`;
  return withHead({
    value: sql`(
      WITH kept AS MATERIALIZED (${postsPassing(filter, listing, budget)})
      SELECT ${rowsAt(places, listing)} WHERE (SELECT count(*) FROM kept) < ${budget})`,
  });
}

function postsPassing(filter: Filter, listing: Listing, budget: number): Prisma.Sql {
  if (filter === 'minVote') return inOrder(listing, 'top', isWithin(listing), budget);
  if (filter === 'search') return sql`SELECT * FROM posts_matching(${wordsOf(listing)}, ${budget})`;
  const column = raw(filter === 'channel' ? 'channel' : 'author');
  return sql`SELECT lane, id FROM posts WHERE ${column} = ${listing[filter]} LIMIT ${budget}`;
}

/** Reads the lane of the listing's channel, or merges all lanes. */
function inOrder({ channel }: Listing, sort: Sort, condition: Prisma.Sql, count: number): Prisma.Sql {
  const inLane = (lane: Prisma.Sql): Prisma.Sql => sql`(
    SELECT ${placeColumns(sort)} FROM post_tallies WHERE lane = ${lane} AND ${condition}
    ORDER BY ${orderOf(sort)} LIMIT ${count})`;
  if (channel !== undefined)
    return inLane(sql`coalesce(
      (SELECT lane FROM post_lanes WHERE lane > ${SHARED_LANE} AND channel = ${channel}), ${SHARED_LANE}::integer)`);
  return sql`${Prisma.join(EVERY_LANE.map(inLane), ' UNION ALL ')} ORDER BY ${orderOf(sort)} LIMIT ${count}`;
}

/**
 * The posts at those of the places that pass every filter, up to the first that no longer fits in a page. Lateral
 * joins keep the places' order. An ORDER BY here would make Postgres read all of them first.
 */
function rowsAt(places: Prisma.Sql, listing: Listing): Prisma.Sql {
  const found = sql`
    SELECT place.*, found.* FROM (${places}) AS place LEFT JOIN LATERAL (
      SELECT title, content, by_user, channel, created_at, octet_length(title) + octet_length(content) AS bytes
      FROM posts WHERE id = place.id AND ${isWithin(listing)} AND ${passesPostFilters(listing)} LIMIT 1) AS found ON true
    WHERE bytes IS NOT NULL OR is_last LIMIT ${capacityOf(listing)}`;
  return listOf(sql`
    SELECT score, is_last AS "isLast", ${POST_FIELDS}
    FROM (SELECT *, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM (${found}) AS page) AS posts,
      ${tallyOf('posts')}
    WHERE bytes IS NULL OR total - bytes <= ${PAGE_TEXT_BYTES}`);
}

function placeColumns(sort: Sort): Prisma.Sql {
  return raw(`lane, id, votes_count, ${SCORE_COLUMNS[sort] ?? '0'} AS score`);
}

function orderOf(sort: Sort): Prisma.Sql {
  return raw(sort === 'new' ? 'id DESC' : 'score DESC, id DESC');
}

function passesPostFilters(listing: Listing): Prisma.Sql {
  const { channel, authorId, search } = listing;
  return sql`
    ${channel === undefined ? TRUE : sql`channel = ${channel}`} AND
    ${authorId === undefined ? TRUE : sql`author = ${authorId}`} AND
    ${search === undefined ? TRUE : sql`words @@ ${wordsOf(listing)}`}`;
}

/** `plainto_tsquery` reads no operators. The subquery makes it run once. */
function wordsOf({ search }: Listing): Prisma.Sql {
  return sql`(SELECT plainto_tsquery('simple', post_search_text(${search})))`;
}

function isWithin({ minVote }: Listing): Prisma.Sql {
  return minVote === undefined ? TRUE : sql`votes_count >= ${minVote}::bigint`;
}

function isAboveFloor({ sort, minVote }: Listing): Prisma.Sql {
  return sort === 'best' && minVote !== undefined ? sql`best >= ${lowestBestScore(minVote)}::float8` : TRUE;
}

function isAhead({ sort, after }: Listing): Prisma.Sql {
  if (!after) return TRUE;
  const column = SCORE_COLUMNS[sort];
  if (!column) return sql`id < ${after.id}::uuid`;
  const type = raw(sort === 'top' ? 'bigint' : 'float8');
  return sql`(${raw(column)}, id) < (${String(after.score)}::${type}, ${after.id}::uuid)`;
}
