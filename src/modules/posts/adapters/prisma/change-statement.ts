import { keyIs } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { Ballot, Change } from '../../domain/batch.js';
import { type Post, votesCountOf } from '../../domain/post.js';
import { bestScore, controversialScore, hotScore } from '../../domain/scores.js';

const { sql, raw } = Prisma;

/** Every step waits on the head's row before it touches another, so batches cannot deadlock. */
const HEAD_ADVANCED = raw('EXISTS (SELECT FROM head)');
const TALLY_COLUMNS = raw('id, upvotes, downvotes, votes_count, hot, best, controversial');

/** Makes the whole change and counts one row, or, if the head has moved, does nothing and counts none. */
export function changeStatement({ from, to, created, recounted, deletedIds, ballots }: Change): Prisma.Sql {
  const cast = ballots.filter(({ vote }) => vote !== 0);
  const withdrawn = ballots.filter(({ vote }) => vote === 0);
  const steps = [
    sql`head AS (
      UPDATE post_head SET seq = ${to.seq}, stamp = ${to.stamp}::uuid
      WHERE id = 1 AND stamp = ${from.stamp}::uuid RETURNING id)`,
    created.length > 0 && insertPosts(created),
    recounted.length > 0 && updateTallies(recounted),
    deletedIds.length > 0 && deletePosts(deletedIds),
    cast.length > 0 && castVotes(cast),
    withdrawn.length > 0 && withdrawVotes(withdrawn),
  ];
  return sql`WITH ${Prisma.join(steps.filter(Boolean))} SELECT FROM head`;
}

function insertPosts(posts: readonly Post[]): Prisma.Sql {
  return sql`created AS (
    INSERT INTO posts (${TALLY_COLUMNS}, created_at, by_user, title, content)
    SELECT * FROM unnest(
      ${talliesOf(posts)},
      ${posts.map(({ createdAtMs }) => new Date(createdAtMs).toISOString())}::timestamptz[],
      ${posts.map(({ byUser }) => JSON.stringify(byUser))}::json[],
      ${posts.map(({ title }) => title)}::text[],
      ${posts.map(({ content }) => content)}::text[])
    WHERE ${HEAD_ADVANCED})`;
}

function updateTallies(posts: readonly Post[]): Prisma.Sql {
  return sql`recounted AS (
    UPDATE posts
    SET upvotes = tally.upvotes, downvotes = tally.downvotes, votes_count = tally.votes_count,
      hot = tally.hot, best = tally.best, controversial = tally.controversial
    FROM unnest(${talliesOf(posts)}) AS tally (${TALLY_COLUMNS})
    WHERE ${keyIs('posts.id', 'tally.id')} AND ${HEAD_ADVANCED})`;
}

/** A viral post has too many votes to delete while other writes wait. */
function deletePosts(ids: readonly string[]): Prisma.Sql {
  return sql`
    deleted AS (DELETE FROM posts WHERE id = ANY (${ids}::uuid[]) AND ${HEAD_ADVANCED} RETURNING id),
    to_purge AS (INSERT INTO post_purges SELECT id FROM deleted)`;
}

function castVotes(ballots: readonly Ballot[]): Prisma.Sql {
  return sql`voted AS (
    INSERT INTO post_votes (post_id, user_id, value)
    SELECT * FROM unnest(${votersOf(ballots)}, ${ballots.map(({ vote }) => vote)}::smallint[])
    WHERE ${HEAD_ADVANCED}
    ON CONFLICT (post_id, user_id) DO UPDATE SET value = excluded.value)`;
}

function withdrawVotes(ballots: readonly Ballot[]): Prisma.Sql {
  return sql`withdrawn AS (
    DELETE FROM post_votes USING unnest(${votersOf(ballots)}) AS voter (post, id)
    WHERE ${keyIs('post_id', 'voter.post')} AND user_id = voter.id AND ${HEAD_ADVANCED})`;
}

/** One array for each of TALLY_COLUMNS. */
function talliesOf(posts: readonly Post[]): Prisma.Sql {
  return sql`
    ${posts.map(({ id }) => id)}::uuid[],
    ${posts.map(({ upvotes }) => upvotes)}::integer[],
    ${posts.map(({ downvotes }) => downvotes)}::integer[],
    ${posts.map(votesCountOf)}::integer[],
    ${posts.map(hotScore)}::float8[],
    ${posts.map(bestScore)}::float8[],
    ${posts.map(controversialScore)}::float8[]`;
}

function votersOf(ballots: readonly Ballot[]): Prisma.Sql {
  return sql`${ballots.map(({ postId }) => postId)}::uuid[], ${ballots.map(({ userId }) => userId)}::text[]`;
}
