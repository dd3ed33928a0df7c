import { Injectable } from '@nestjs/common';
import { KeyedPostgres, type RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { type Db, Postgres, type Prisma } from '../../../../platform/postgres/postgres.js';
import { type AsOf, PostStore } from '../../application/ports.js';
import type { Decision, Facts, Needs } from '../../domain/batch.js';
import type { Listing, Page } from '../../domain/listing.js';
import type { Position } from '../../domain/position.js';
import type { Post } from '../../domain/post.js';
import { changeStatement } from './change-statement.js';
import { gatherQuery, pageQuery, walkQuery } from './page-queries.js';
import { factsQuery, HEAD_QUERY, postsQuery } from './post-queries.js';

const BUDGET_GROWTH = 8;
const PURGE_POSTS = 1000;
const PURGE_VOTES = 20_000;

type Decide = (facts: Facts) => Decision;
type PageRow = Omit<Post, 'content'> & { score: number; content: string | null };

@Injectable()
export class PrismaPostStore implements PostStore {
  private lastSeenSeq = 0;
  /** While another node is writing too, an attempt without the lock would mostly be wasted. */
  private isContended = false;

  constructor(
    private readonly postgres: Postgres,
    private readonly keyed: KeyedPostgres,
  ) {}

  /** A lone writer takes no lock and opens no transaction: it commits if the head is still the one it read. */
  async write(needs: Needs, decide: Decide): Promise<Decision> {
    const unlocked = this.isContended ? undefined : await this.keyed.run((db) => tryWrite(db, needs, decide));
    const decision = unlocked ?? (await this.writeUnderLock(needs, decide));
    this.isContended = !unlocked && decision.head.seq !== this.lastSeenSeq;
    this.lastSeenSeq = (decision.change?.to ?? decision.head).seq;
    return decision;
  }

  find(ids: readonly string[]): Promise<AsOf<Post[]>> {
    return this.keyed.run((db) => read(db, postsQuery(ids)));
  }

  async list(listing: Listing): Promise<AsOf<Page>> {
    const { head, value: rows } = await this.readPage(listing);
    const posts = rows.slice(0, listing.limit).filter((row): row is PageRow & Post => row.content !== null);
    return { head, value: { posts, next: rows.length > posts.length ? posts.at(-1) : undefined } };
  }

  async head(): Promise<Position> {
    return (await this.postgres.run((db) => read<{ head: Position }>(db, HEAD_QUERY))).head;
  }

  async purgeVotesOfDeletedPosts(): Promise<void> {
    while (await this.postgres.run(purgeSomeVotes));
  }

  /** Under `min_vote` the better index depends on the threshold, so a first page is planned each time. */
  private readPage(listing: Listing): Promise<AsOf<PageRow[]>> {
    const { sort, minVote, after } = listing;
    if (minVote === undefined || sort === 'top')
      return this.keyed.readPage((db) => read(db, pageQuery(listing)));
    return after
      ? this.keyed.readPage((db) => readLaterPage(db, listing))
      : this.postgres.run((db) => read(db, pageQuery(listing)));
  }

  private writeUnderLock(needs: Needs, decide: Decide): Promise<Decision> {
    return this.keyed.transaction(async (db) => {
      await db.$executeRaw`SELECT FROM post_head WHERE id = 1 FOR NO KEY UPDATE`;
      const decision = await tryWrite(db, needs, decide);
      if (!decision) throw new Error('The head of the posts moved while it was locked');
      return decision;
    });
  }
}

async function tryWrite(db: RawDb, needs: Needs, decide: Decide): Promise<Decision | undefined> {
  const decision = decide(await read(db, factsQuery(needs)));
  const isCommitted = !decision.change || (await db.$executeRaw(changeStatement(decision.change))) > 0;
  return isCommitted ? decision : undefined;
}

/**
 * Postgres takes the posts within `min_vote` to be spread evenly along a sort. Further down they may have run out,
 * and it would scan the rest of the table. So a later page tries both indexes in turn, with a growing budget.
 */
async function readLaterPage(db: RawDb, listing: Listing): Promise<AsOf<PageRow[]>> {
  const { limit } = listing;
  for (let budget = BUDGET_GROWTH * (limit + 1); ; budget *= BUDGET_GROWTH) {
    const walked = await read<AsOf<PageRow[]>>(db, walkQuery(listing, budget));
    if (walked.value.length > limit) return walked;
    const { head, value } = await read<AsOf<PageRow[] | null>>(db, gatherQuery(listing, budget));
    if (value) return { head, value };
  }
}

async function read<Document>(db: RawDb, query: Prisma.Sql): Promise<Document> {
  const [{ json }] = await db.$queryRaw<[{ json: string }]>(query);
  return JSON.parse(json) as Document;
}

/** Whether there was anything to do. */
async function purgeSomeVotes(db: Db): Promise<boolean> {
  const ids = (await db.postPurge.findMany({ take: PURGE_POSTS })).map(({ postId }) => postId);
  if (ids.length === 0) return false;
  const purged = await db.$executeRaw`
    DELETE FROM post_votes WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM post_votes WHERE post_id = ANY (${ids}::uuid[]) LIMIT ${PURGE_VOTES}))`;
  // Another worker may have taken these rows and left more, so only a look at the table says that none remain.
  const finished = await db.$executeRaw`
    DELETE FROM post_purges WHERE post_id = ANY (${ids}::uuid[])
      AND NOT EXISTS (SELECT FROM post_votes WHERE post_id = post_purges.post_id)`;
  return purged + finished > 0;
}
