import fc from 'fast-check';
import type { Commit } from './commands.js';
import { advancePost, deltaOf } from './delta.js';
import { advanceExcerpt, cutShort, type Excerpt, pageOf, type Row } from './excerpt.js';
import { type Listing, SCORE_OF, SORTS } from './listing.js';
import type { Post } from './post.js';

const CONTENTS = ['', '', '', 'x'.repeat(2000), 'x'.repeat(100_000)];

/** A post's id settles all that never changes about it. */
function postOf(n: number, upvotes: number, downvotes: number): Post {
  const fixed = { title: n % 3 ? 'red' : 'blue', content: CONTENTS[n % 5], channel: n % 2 ? 'a' : 'b' };
  return { ...fixed, id: String(100 + n), byUser: n % 4, lane: 1, createdAtMs: n * 1e7, upvotes, downvotes };
}

function naiveRows(
  posts: Map<string, Post>,
  { sort, minVote, channel, authorId, search, after }: Listing,
): Row[] {
  return [...posts.values()]
    .filter((post) => post.upvotes - post.downvotes >= (minVote ?? -Infinity))
    .filter((post) => post.channel === (channel ?? post.channel) && post.title === (search ?? post.title))
    .filter((post) => `${post.byUser}` === (authorId ?? `${post.byUser}`))
    .map((post) => ({ score: SCORE_OF[sort](post), id: post.id, post }))
    .filter(({ score, id }) => !after || score < after.score || (score === after.score && id < after.id))
    .sort((a, b) => b.score - a.score || Number(b.id) - Number(a.id));
}

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const post = fc.tuple(fc.nat(40), fc.nat(3), fc.nat(3)).map((fields) => postOf(...fields));
const listings = fc.record({
  sort: fc.constantFrom(...SORTS),
  limit: fc.integer({ min: 1, max: 12 }),
  minVote: maybe(fc.integer({ min: -1, max: 1 })),
  channel: maybe(fc.constant('a')),
  authorId: maybe(fc.constant('1')),
  search: maybe(fc.constant('red')),
  after: maybe(fc.record({ score: fc.nat(2), id: fc.constant('120') })),
});

test('an excerpt that is carried through deltas gives the page that a fresh read would', async () => {
  const writes = fc.array(fc.tuple(post, fc.nat(4)), { maxLength: 20 });
  let advanced = 0;
  await fc.assert(
    fc.property(fc.array(post, { minLength: 30 }), listings, writes, (initial, listing, steps) => {
      const posts = new Map(initial.map((post) => [post.id, post]));
      const rows = naiveRows(posts, listing);
      const excerpt: Excerpt =
        rows.length > listing.limit + 2 ? cutShort(rows.slice(0, listing.limit + 3)) : { rows };
      const watched = [...posts.values()][0];
      const deltas = steps.map(([post, dice]) => {
        const [recounted, deleted] = dice > 0 ? [[post], []] : [[], [post]];
        if (dice > 0) posts.set(post.id, post);
        else posts.delete(post.id);
        return deltaOf({ created: [], recounted, deleted } as unknown as Commit);
      });
      expect(advancePost(watched, deltas)).toEqual(posts.get(watched.id));
      const result = advanceExcerpt(excerpt, listing, deltas);
      if (!result) return;
      expect(pageOf(result, listing)).toEqual(pageOf({ rows: naiveRows(posts, listing) }, listing));
      if (result !== excerpt) advanced++;
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(advanced).toBeGreaterThan(150);
});
