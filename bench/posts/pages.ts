import assert from 'node:assert/strict';
import type { PostPage } from '../../src/modules/posts/adapters/http/posts.responses.js';
import {
  compareBookmarks,
  cursorOf,
  SCORE_OF,
  type Sort,
  SORTS,
} from '../../src/modules/posts/domain/listing.js';
import { type Post, votesCountOf } from '../../src/modules/posts/domain/post.js';
import type { TestNode } from '../../test/support/rostrum-process.js';
import type { Bench } from '../harness/bench.js';
import { BUSY_AUTHOR, WORD_RARITIES } from './seed.js';

const LIMIT = 20;
const TARGET_MS = { filter: 20, search: 100 };

type Filters = [query: string, passes: (post: Post) => boolean][];

const FILTERS: Filters = [
  ['no filter', () => true],
  ...[1, 3, 30, 1000].map((least): Filters[0] => [
    `min_vote=${least}`,
    (post) => votesCountOf(post) >= least,
  ]),
  ...['bugs', 'launch', 'event'].map((name): Filters[0] => [
    `channel=${name}`,
    ({ channel }) => channel === name,
  ]),
  ['channel=event&min_vote=10', (post) => post.channel === 'event' && votesCountOf(post) >= 10],
  ...['player7', BUSY_AUTHOR].map((id): Filters[0] => [`by_user=${id}`, ({ byUser }) => byUser === id]),
  ['search=bridge', () => true],
  ...Object.keys(WORD_RARITIES).map((word): Filters[0] => [
    `search=${word}`,
    ({ title }) => title.includes(word),
  ]),
];

/** A page to time, and the ids that it must begin with. */
interface Page {
  sort: Sort;
  path: string;
  ids: string[];
}

/** For each filter, the slowest uncached page: under any sort, at the top, in the middle or at the end. */
export async function timePages(bench: Bench, node: TestNode, posts: readonly Post[]): Promise<void> {
  // All the sorting comes first, or this process would collect its garbage while a page is being timed.
  const cases = FILTERS.map(([filter, passes]) => ({ name: `slowest page, ${filter}`, filter, passes }))
    .filter(({ name }) => bench.wants(name))
    .map(({ name, filter, passes }) => ({ name, filter, pages: pagesOf(filter, posts.filter(passes)) }));
  // The node compiles its code, and opens its connections, on pages that are not timed.
  for (let limit = 1; limit < LIMIT; limit++)
    await Promise.all(SORTS.map((sort) => node.get(`/posts?sort=${sort}&limit=${limit}`)));
  for (const { name, filter, pages } of cases) {
    const times: { sort: Sort; ms: number }[] = [];
    for (const page of pages) times.push({ sort: page.sort, ms: await timePage(node, page) });
    const { sort, ms } = times.reduce((slowest, time) => (time.ms > slowest.ms ? time : slowest));
    const target = TARGET_MS[filter.startsWith('search') ? 'search' : 'filter'];
    if (ms > target) bench.missedTargets.push(name);
    bench.report(name, `${ms.toFixed(1)} ms, under ${sort} (target ${target})`);
  }
}

function pagesOf(filter: string, posts: readonly Post[]): Page[] {
  const depths = new Set([0, posts.length >> 1, Math.max(posts.length - LIMIT / 2, 0)]);
  return SORTS.flatMap((sort) => {
    const places = posts.map((post) => ({ score: SCORE_OF[sort](post), id: post.id })).sort(compareBookmarks);
    return Array.from(depths, (depth) => {
      const before = places[depth - 1];
      return {
        sort,
        path: `/posts?${filter.includes('=') ? filter : ''}&sort=${sort}&cursor=${before ? cursorOf(sort, before) : ''}`,
        ids: places.slice(depth, depth + 2 * LIMIT).map(({ id }) => id),
      };
    });
  });
}

/** The median of three reads, whose limits differ so that none is cached. */
async function timePage(node: TestNode, { path, ids }: Page): Promise<number> {
  const times: number[] = [];
  for (const limit of [LIMIT, LIMIT + 1, LIMIT + 2]) {
    const start = performance.now();
    const { posts, useCache } = (await node.get(`${path}&limit=${limit}`)).body as PostPage;
    times.push(performance.now() - start);
    assert.deepEqual(
      { useCache, ids: posts.map(({ id }) => id) },
      { useCache: false, ids: ids.slice(0, limit) },
    );
  }
  return times.sort((a, b) => a - b)[1] as number;
}
