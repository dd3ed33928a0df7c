import fc from 'fast-check';
import { eventually } from '../../support/eventually.js';
import type { TestNode } from '../../support/rostrum-process.js';
import { Stack } from '../../support/stack.js';
import {
  blockedQueries,
  cachedList,
  countOf,
  createPost,
  deleteAllPosts,
  holding,
  list,
  range,
  SORTS,
  UNKNOWN_ID,
  vote,
} from './support.js';

const ACTIONS = ['upvote', 'downvote', 'unvote'];

let stack: Stack;
let nodes: TestNode[];
let a: TestNode;
let b: TestNode;

beforeAll(async () => {
  stack = await Stack.start({ POSTS_CACHE_MIB: '1' });
  [a, b] = nodes = await Promise.all([stack.serve(), stack.serve({}, 'api')]);
});
beforeEach(() => deleteAllPosts(a));
afterAll(() => stack.close());

const statusesOf = async (replies) => [...new Set((await Promise.all(replies)).map(({ status }) => status))];
const listMisses = () => a.metric('rostrum_post_cache_lookups_total', 'kind="list",result="miss"');

async function expectCountsToEqualRecounts(): Promise<void> {
  const recounts = await stack.postgres.query(`
    SELECT id, count(*) FILTER (WHERE value = 1)::int AS upvotes, count(*) FILTER (WHERE value = -1)::int AS downvotes,
      coalesce(sum(value), 0)::int AS votes_count
    FROM posts LEFT JOIN post_votes ON post_id = id GROUP BY id ORDER BY id DESC`);
  for (const node of nodes) expect((await list(node, 'sort=new')).posts).toMatchObject(recounts);
}

/** Lists read their snapshot and then wait, until `work` is done. Votes go through. */
async function withListsStalled<T>(work: () => Promise<T>): Promise<T> {
  await stack.postgres.query(`
    CREATE FUNCTION stalls() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
      IF current_query() LIKE '%AS page)%' THEN PERFORM pg_advisory_xact_lock_shared(7); END IF;
      RETURN true;
    END $$;
    ALTER TABLE posts RENAME TO stalled_posts;
    CREATE VIEW posts AS SELECT * FROM stalled_posts WHERE stalls()`);
  try {
    return await holding(stack, 'SELECT pg_advisory_xact_lock(7)', work);
  } finally {
    await stack.postgres.query(
      'DROP VIEW posts; ALTER TABLE stalled_posts RENAME TO posts; DROP FUNCTION stalls',
    );
  }
}

describe('votes', () => {
  test('a hundred parallel up, down and clear calls by one user leave a true count', async () => {
    const id = await createPost(a);
    const replies = await Promise.all(range(100).map((i) => vote(nodes[i % 2], ACTIONS[i % 3], id, 'ada')));
    expect(replies.map(({ body }) => body.votes_count)).toEqual(range(100).map((i) => [1, -1, 0][i % 3]));
    await expectCountsToEqualRecounts();
  });

  test('every vote on a viral post counts once, in far fewer writes than votes', async () => {
    const id = await createPost(a);
    const headSeq = async () => Number((await stack.postgres.query('SELECT seq FROM post_head'))[0].seq);
    const before = await headSeq();
    const replies = await holding(stack, 'SELECT FROM post_head FOR UPDATE', async () => {
      const replies = range(200).map((user) => vote(nodes[user % 2], 'upvote', id, user));
      await eventually(async () => expect(await blockedQueries(stack)).toBe(2));
      await Promise.all(nodes.map((node) => node.get('/health/live')));
      return replies;
    });
    const counts = (await Promise.all(replies)).map(({ body }) => body.votes_count);
    expect(counts.sort((x, y) => x - y)).toEqual(range(200).map((count) => count + 1));
    expect((await headSeq()) - before).toBeLessThan(100);
    await expectCountsToEqualRecounts();
  });

  test('batches that touch the same posts in opposite orders all commit', async () => {
    const ids = await Promise.all(range(20).map(() => createPost(a)));
    for (const round of range(8)) {
      const forwards = ids.map((id) => vote(a, 'upvote', id, round));
      const backwards = ids.toReversed().map((id) => vote(b, ACTIONS[round % 3], id, round - 1));
      expect(await statusesOf([...forwards, ...backwards])).toEqual([200]);
    }
    await expectCountsToEqualRecounts();
  });

  test('votes that race a deletion, or name no post, harm no other', async () => {
    const [kept, doomed] = [await createPost(a), await createPost(a)];
    const cast = (id: string) => range(30).map((user) => vote(nodes[user % 2], 'upvote', id, user));
    const [racing, deletion, unknown, others] = [
      cast(doomed),
      b.delete(`/post/${doomed}`),
      cast(UNKNOWN_ID),
      cast(kept),
    ];
    expect([200, 404]).toEqual(expect.arrayContaining(await statusesOf(racing)));
    expect(await Promise.all([[deletion], unknown, others].map(statusesOf))).toEqual([[204], [404], [200]]);
    expect((await list(a)).posts).toMatchObject([{ id: kept, votes_count: 30 }]);
  });
});

describe('the cache', () => {
  test('a write rebuilds only the lists that it changes, on every node, with no query', async () => {
    const id = await createPost(a, 2);
    const queries = ['', 'min_vote=3', 'channel=general&sort=hot', 'channel=bugs', 'by_user=ada&sort=best'];
    async function countsAfter(change: () => Promise<unknown>) {
      for (const query of queries) await cachedList(a, query);
      const misses = await listMisses();
      await change();
      const pages = await Promise.all(queries.map((query) => list(a, query)));
      expect(await listMisses()).toBe(misses);
      return pages.map(({ posts, useCache }) =>
        useCache ? 'kept' : posts.map((post) => post.votes_count).join(),
      );
    }
    expect(await countsAfter(() => vote(b, 'upvote', id, 'ada'))).toEqual(['3', '3', '3', 'kept', '3']);
    expect(await countsAfter(() => vote(b, 'upvote', id, 'ada'))).toEqual(queries.map(() => 'kept'));
    expect(await countsAfter(() => vote(a, 'downvote', id, 'ada'))).toEqual(['1', '', '1', 'kept', '1']);
    expect(await countsAfter(() => createPost(b))).toEqual(['1,0', 'kept', '0,1', 'kept', '1,0']);
    expect(await countsAfter(() => b.delete(`/post/${id}`))).toEqual(['0', 'kept', '0', 'kept', '0']);
  });

  test('a slow read neither puts an old list back nor answers a later caller', async () => {
    const id = await createPost(a);
    const { slow, later } = await withListsStalled(async () => {
      const slow = list(a, 'limit=7');
      await eventually(async () => expect(await blockedQueries(stack)).toBe(1));
      await vote(b, 'downvote', id, 'ada');
      const misses = await listMisses();
      const later = list(a, 'limit=7');
      await eventually(async () => expect(await listMisses()).toBe(misses + 1));
      return { slow, later };
    });
    expect(countOf(await slow, id)).toBe(0);
    expect(countOf(await later, id)).toBe(-1);
    expect(countOf(await cachedList(b, 'limit=7'), id)).toBe(-1);
  });

  test('many callers who miss at once cause one query, and a vote below their threshold does not waste it', async () => {
    const [high, low] = [await createPost(a, 3), await createPost(a)];
    const misses = await listMisses();
    const pages = await withListsStalled(async () => {
      const pages = range(50).map(() => list(a, 'min_vote=3&limit=8'));
      await eventually(async () => expect(await listMisses()).toBe(misses + 50));
      await eventually(async () => expect(await blockedQueries(stack)).toBe(1));
      await vote(b, 'upvote', low, 'ada');
      await stack.postgres.query(`UPDATE stalled_posts SET title = 'Seen only by a second query'`);
      return pages;
    });
    const posts = [{ id: high, title: 'Title' }];
    for (const page of await Promise.all(pages)) expect(page).toMatchObject({ useCache: false, posts });
    expect(await list(b, 'min_vote=3&limit=8')).toMatchObject({ useCache: true, posts });
  });

  test('every voter sees their vote on the other node at once, while all race', async () => {
    const ids = await Promise.all(range(6).map(() => createPost(a)));
    await Promise.all(
      ids.map(async (id, index) => {
        for (const user of range(20)) {
          const [writer, reader] = (index + user) % 2 ? [a, b] : [b, a];
          await vote(writer, 'upvote', id, user);
          const [page, { body }] = await Promise.all([list(reader, 'min_vote=1'), reader.get(`/post/${id}`)]);
          expect([countOf(page, id), body.votes_count]).toEqual([user + 1, user + 1]);
        }
      }),
    );
  });

  test('cached lists equal uncached ones, whatever the filters and writes', async () => {
    const ids: string[] = [];
    const newPost = fc.record({
      title: fc.constantFrom('Red car', 'Blue car', 'Red boat'),
      content: fc.constantFrom('', 'Long. '.repeat(200)),
      channel: fc.constantFrom('general', 'bugs'),
      by_user: fc.constantFrom(1, '1', 'ada'),
    });
    const create = (post) => async (node) => ids.push((await node.post('/posts', post)).body.id);
    const ballot = fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(), fc.nat(3));
    const write = fc.oneof(
      { weight: 1, arbitrary: newPost.map(create) },
      { weight: 1, arbitrary: fc.nat().map((n) => (node) => node.delete(`/post/${ids[n % ids.length]}`)) },
      {
        weight: 12,
        arbitrary: ballot.map(
          ([action, n, user]) =>
            (node) =>
              vote(node, action, ids[n % ids.length], user),
        ),
      },
    );
    for (const post of await fc.sample(newPost, { seed: 1, numRuns: 20 })) await create(post)(a);
    const filters = [
      '',
      'min_vote=1',
      'min_vote=0&channel=bugs',
      'by_user=1',
      'search=red',
      'search=car&by_user=ada',
    ];
    const cursors = await Promise.all(
      SORTS.map(async (sort) => (await list(a, `sort=${sort}&limit=5`)).next_cursor),
    );
    const listing = fc.tuple(fc.nat(SORTS.length - 1), fc.boolean());
    let unusedLimit = 100;
    const listHits = () => b.metric('rostrum_post_cache_lookups_total', 'kind="list",result="hit"');
    const hitsBefore = await listHits();
    await fc.assert(
      fc.property(
        listing,
        fc.array(write, { minLength: 1, maxLength: 6 }),
        async ([sort, isDeep], writes) => {
          const queries = filters.map(
            (filter) => `sort=${SORTS[sort]}&${filter}&cursor=${isDeep ? cursors[sort] : ''}`,
          );
          await Promise.all(queries.map((query) => list(a, `${query}&limit=3`)));
          await Promise.all(writes.map((send, i) => send(nodes[i % 2])));
          const limit = ++unusedLimit;
          const compare = async (query: string) => {
            const [served, whole] = await Promise.all([
              list(b, `${query}&limit=3`),
              list(a, `${query}&limit=${limit}`),
            ]);
            expect([whole.useCache, whole.posts.slice(0, 3), whole.count > 3]).toEqual([
              false,
              served.posts,
              !!served.next_cursor,
            ]);
          };
          await Promise.all(queries.map(compare));
        },
      ),
      { seed: 1, numRuns: 50, endOnFailure: true },
    );
    expect((await listHits()) - hitsBefore).toBeGreaterThan(100);
  });

  test('walking through thresholds cannot grow it past its limit', async () => {
    await a.post('/posts', { title: 'Long', content: 'x'.repeat(40_000), by_user: 1 });
    await Promise.all(range(60).map((step) => list(a, `min_vote=${-step}`)));
    const bytes = ((await stack.redis.callOnKey('HVALS', 'rostrum:posts:{posts}:cached')) as string[]).join(
      '',
    ).length;
    expect(bytes).toBeGreaterThan(2 ** 19);
    expect(bytes).toBeLessThan(2 ** 20);
  });
});
