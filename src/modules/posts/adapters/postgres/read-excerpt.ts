import type { RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import type { AsOf } from '../../application/ports.js';
import {
  capacityOf,
  coversPage,
  cutShort,
  type Excerpt,
  fittingCount,
  type Row,
} from '../../domain/excerpt.js';
import type { Listing } from '../../domain/listing.js';
import type { Post } from '../../domain/post.js';
import { readDocument } from './documents.js';
import { type Filter, FILTERS, gatherQuery, walkQuery } from './page-queries.js';

/** The first walk suffices if one post in this many passes the filters. */
const FIRST_WALK_FACTOR = 5;
/** With more posts than this within `min_vote`, skipping the others inside the index is quicker than sorting these. */
const MIN_VOTE_GATHER_BUDGET = 1500;
const MAX_GROWTH = 16;
/** A walk passes this many posts of other authors in the time that a gather takes for one. */
const AUTHOR_WALK_FACTOR = 8;

type FoundRow = Omit<Post, 'title'> & { title: string | null; score: number; isLast: boolean };

/**
 * Postgres's planner assumes that matches are spread evenly along a sort, and reads most of the table when they are
 * not. So walks and gathers take turns with a growing budget, and a page costs a small multiple of the cheaper way.
 */
export async function readExcerpt(db: RawDb, listing: Listing): Promise<AsOf<Excerpt>> {
  const filters = FILTERS.filter((filter) => listing[filter] !== undefined);
  const capacity = capacityOf(listing);
  let budget = capacity * (filters.length > 0 ? FIRST_WALK_FACTOR : 1);
  for (let isFirst = true; ; isFirst = false) {
    const { head, value: rows } = await readDocument<AsOf<FoundRow[]>>(
      db,
      walkQuery(listing, budget, isFirst),
    );
    const walked = excerptOf(rows, listing);
    if (walked) return { head, value: walked };
    budget = Math.ceil(budget * Math.min(Math.max(capacity / rows.length, 2), MAX_GROWTH));
    const gathered = await gather(db, listing, filters, budget);
    if (gathered) return gathered;
    budget *= listing.authorId === undefined ? 2 : AUTHOR_WALK_FACTOR;
  }
}

async function gather(
  db: RawDb,
  listing: Listing,
  filters: Filter[],
  budget: number,
): Promise<AsOf<Excerpt> | undefined> {
  for (const filter of filters) {
    const query = gatherQuery(listing, filter, filter === 'minVote' ? MIN_VOTE_GATHER_BUDGET : budget);
    const { head, value: rows } = await readDocument<AsOf<FoundRow[] | null>>(db, query);
    const value = rows && excerptOf(rows, listing);
    if (value) return { head, value };
  }
  return undefined;
}

/** Nothing if a walk's budget ran out before it had found a page. */
function excerptOf(found: FoundRow[], listing: Listing): Excerpt | undefined {
  const rows: Row[] = found.filter(({ title }) => title !== null).map(toRow);
  const isFull = rows.length > fittingCount(rows, capacityOf(listing) - 1);
  if (!isFull && !found.at(-1)?.isLast) return { rows };
  const excerpt = rows.length > 0 ? cutShort(rows) : undefined;
  return excerpt && coversPage(excerpt, listing) ? excerpt : undefined;
}

function toRow(found: FoundRow): Row {
  const { score, id, content, byUser, channel, lane, createdAtMs, upvotes, downvotes } = found;
  const title = found.title as string;
  return { score, id, post: { id, title, content, byUser, channel, lane, createdAtMs, upvotes, downvotes } };
}
