import pg from 'pg';
import { seedPosts } from '../../../bench/posts/seed.js';
import { commitStatement } from '../../../src/modules/posts/adapters/postgres/commit-statement.js';
import { factsQuery } from '../../../src/modules/posts/adapters/postgres/post-queries.js';
import { readExcerpt } from '../../../src/modules/posts/adapters/postgres/read-excerpt.js';
import { decide } from '../../../src/modules/posts/domain/batch.js';
import { type Command, needsOf } from '../../../src/modules/posts/domain/commands.js';
import { type Listing, SORTS } from '../../../src/modules/posts/domain/listing.js';
import { type Post, votesCountOf } from '../../../src/modules/posts/domain/post.js';
import { bestScore } from '../../../src/modules/posts/domain/scores.js';
import { KeyedPostgres, type RawDb } from '../../../src/platform/postgres/keyed-postgres.js';
import { migrate } from '../../../src/platform/postgres/migrate.js';
import { PostgresPools } from '../../../src/platform/postgres/pools.js';
import { TestPostgres } from '../../support/test-postgres.js';

const SIZE = 20_000;

let postgres: TestPostgres;
let pools: PostgresPools;
let posts: Post[];

beforeAll(async () => {
  postgres = await TestPostgres.start({ fsync: 'off' });
  pools = new PostgresPools(postgres.url);
  await migrate(pools);
  posts = await seedPosts(postgres.url, SIZE);
});
afterAll(async () => {
  await pools.close();
  await postgres.close();
});

/** How many index entries `work` reads, and how many pages of the tables and indexes of posts it visits. */
function costOf(work: (db: RawDb) => Promise<unknown>) {
  const count = async (db: RawDb) => {
    const [cost] = await db.$queryRaw<{ entries: number; pages: number }[]>`
      SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS entries, sum(pg_stat_get_xact_blocks_fetched(oid))::int AS pages
      FROM pg_class WHERE relname LIKE 'post%'`;
    return cost;
  };
  return new KeyedPostgres(pools).transaction(async (db) => {
    const before = await count(db);
    await work(db);
    const after = await count(db);
    return { entries: after.entries - before.entries, pages: after.pages - before.pages };
  });
}

test.each<Partial<Listing>>([
  {},
  { minVote: 1 },
  { minVote: 100 },
  { channel: 'launch' },
  { channel: 'nowhere' },
  { authorId: 'player7' },
  { search: 'bridge' },
  { search: 'ghost' },
])('a page under %j reads a small part of the table', async (filter) => {
  for (const sort of SORTS) {
    const { entries } = await costOf((db) => readExcerpt(db, { sort, limit: 10, ...filter }));
    expect(entries).toBeGreaterThan(0);
    expect(entries).toBeLessThan(SIZE / 20);
  }
});

test('the last page of sort=best&min_vote=1 stops where no further post can qualify', async () => {
  const score = Math.min(...posts.filter((post) => votesCountOf(post) >= 1).map(bestScore));
  const listing: Listing = { sort: 'best', limit: 10, minVote: 1, after: { score, id: posts[0].id } };
  expect((await costOf((db) => readExcerpt(db, listing))).pages).toBeLessThan(100);
});

test("a vote costs no more after two thousand others under a backup's snapshot", async () => {
  const voteBy = (userId: string) => async (db: RawDb) => {
    const commands: Command[] = [{ kind: 'vote', postId: posts[0].id, userId, vote: 1 }];
    const [{ json }] = await db.$queryRaw<{ json: string }[]>(factsQuery(needsOf(commands)));
    expect(
      await db.$executeRaw(commitStatement(decide(commands, JSON.parse(json), crypto.randomUUID()).commit!)),
    ).toBe(1);
  };
  const backup = new pg.Client({ connectionString: postgres.url });
  await backup.connect();
  await backup.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM post_head');
  const first = await costOf(voteBy('first'));
  for (let voter = 0; voter < 2000; voter++) await new KeyedPostgres(pools).run(voteBy(`${voter}`));
  const last = await costOf(voteBy('last'));
  await backup.end();
  expect(last.entries).toBeLessThan(first.entries + 10);
  expect(last.pages).toBeLessThan(first.pages + 20);
});

test.each([
  { authorId: 'prolific', from: 3000, to: 5000, mostPages: 1000 },
  { authorId: 'dominant', from: 6000, to: SIZE, mostPages: 2 * SIZE },
])(
  'finds the newest posts of a $authorId author far down the list',
  async ({ authorId, from, to, mostPages }) => {
    const own = posts
      .toReversed()
      .slice(from, to)
      .map(({ id }) => id);
    await postgres.query('UPDATE posts SET author = $1 WHERE id = ANY ($2)', [authorId, own]);
    await postgres.query('VACUUM posts');
    let found: string[] = [];

    const { pages } = await costOf(async (db) => {
      found = (await readExcerpt(db, { sort: 'new', limit: 10, authorId })).value.rows.map(({ id }) => id);
    });

    expect(found.slice(0, 11)).toEqual(own.slice(0, 11));
    expect(pages).toBeLessThan(mostPages);
  },
);
