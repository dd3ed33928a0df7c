import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { decide } from './batch.js';
import type { Ballot, Command, Facts } from './commands.js';
import type { Post, Vote } from './post.js';

const IDS = ['a', 'b', 'c'];
const USERS = ['1', '2', '3'];
const HEAD = { seq: 7, batchId: randomUUID() };
const NEW_POST = { title: 't', content: '', byUser: 1, channel: 'general' };
const SERVER = { role: 'server' } as const;

/** The naive model: each living post's votes by user, recounted whenever a count is wanted. */
type Model = Map<string, Map<string, Vote>>;

function recount(model: Model, id: string): Post {
  const votes = [...model.get(id)!.values()];
  const [upvotes, downvotes] = [1, -1].map((value) => votes.filter((vote) => vote === value).length);
  return {
    id,
    title: id,
    content: '',
    byUser: 1,
    channel: 'general',
    lane: 1,
    createdAtMs: 0,
    upvotes,
    downvotes,
  };
}

function ballotsOf(model: Model): Ballot[] {
  return [...model].flatMap(([postId, votes]) =>
    USERS.filter((userId) => votes.get(userId)).map((userId) => ({
      postId,
      userId,
      vote: votes.get(userId)!,
    })),
  );
}

function modelOf(ids: string[], ballots: readonly Ballot[]): Model {
  const model: Model = new Map(ids.map((id) => [id, new Map()]));
  for (const { postId, userId, vote } of ballots) model.get(postId)?.set(userId, vote);
  return model;
}

function factsOf(model: Model): Facts {
  const posts = [...model.keys()].map((id) => recount(model, id));
  return { head: HEAD, nowMs: 1_800_000_000_000, posts, ballots: ballotsOf(model) };
}

const postId = fc.constantFrom(...IDS);
const ballot = fc.record({
  postId,
  userId: fc.constantFrom(...USERS),
  vote: fc.constantFrom<Vote>(1, -1, 0),
});
const command = fc.oneof(
  { weight: 12, arbitrary: ballot.map((fields): Command => ({ kind: 'vote', ...fields })) },
  { weight: 1, arbitrary: postId.map((id): Command => ({ kind: 'delete', postId: id, caller: SERVER })) },
);

test('a batch answers as its commands would one by one, and its commit leads to the same state', async () => {
  await fc.assert(
    fc.property(fc.array(ballot), fc.array(command, { maxLength: 20 }), (earlier, commands) => {
      const model = modelOf(IDS, earlier);
      const facts = factsOf(model);
      const expected = commands.map((command) => {
        if (command.kind === 'create' || !model.has(command.postId)) return { code: 'post_not_found' };
        if (command.kind === 'vote') model.get(command.postId)!.set(command.userId, command.vote);
        const post = recount(model, command.postId);
        if (command.kind === 'delete') model.delete(command.postId);
        return post;
      });

      const { outcomes, commit } = decide(commands, facts, randomUUID());

      expect(outcomes).toMatchObject(expected);
      const living = IDS.filter((id) => !commit?.deleted.some((post) => post.id === id));
      expect(ballotsOf(modelOf(living, [...facts.ballots, ...(commit?.ballots ?? [])]))).toEqual(
        ballotsOf(model),
      );
      const stored = new Map([...facts.posts, ...(commit?.recounted ?? [])].map((post) => [post.id, post]));
      expect(living.map((id) => stored.get(id))).toEqual(factsOf(model).posts);

      const votesOn = (ballots: readonly Ballot[], id: string) =>
        JSON.stringify(ballots.filter((b) => b.postId === id));
      const affected = IDS.filter(
        (id) => !model.has(id) || votesOn(facts.ballots, id) !== votesOn(ballotsOf(model), id),
      );
      const touched = [...(commit?.recounted ?? []), ...(commit?.deleted ?? [])];
      expect(touched.map(({ id }) => id).sort()).toEqual(affected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a player's refused deletion leaves the rest of the batch alone", () => {
  const { outcomes, commit } = decide(
    [
      { kind: 'delete', postId: 'a', caller: { role: 'player', playerId: '2' } },
      { kind: 'delete', postId: 'b', caller: { role: 'player', playerId: '1' } },
    ],
    factsOf(modelOf(IDS, [])),
    randomUUID(),
  );
  expect(outcomes).toMatchObject([{ code: 'not_yourself' }, { id: 'b' }]);
  expect(commit?.deleted).toMatchObject([{ id: 'b' }]);
});

test('posts made in one millisecond get UUIDs that sort in the order they were made', () => {
  const creations = Array<Command>(256).fill({
    kind: 'create',
    post: NEW_POST,
  });
  const ids = [4094, 4095, 4096].flatMap((seq) => {
    const facts = { ...factsOf(new Map()), head: { ...HEAD, seq } };
    return decide(creations, facts, randomUUID()).commit!.created.map(({ id }) => id);
  });
  expect([...new Set(ids)].sort()).toEqual(ids);
  for (const id of ids) expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
});

test('a player gets to post exactly when their last 60 seconds hold fewer posts than the limit', async () => {
  const batches = fc.array(
    fc.tuple(fc.constantFrom(0, 1, 29_999, 30_000, 60_000), fc.integer({ min: 1, max: 4 })),
  );
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 5 }), batches, (perMinute, steps) => {
      const posted: number[] = [];
      let facts = factsOf(new Map());
      for (const [gapMs, size] of steps) {
        const nowMs = facts.nowMs + gapMs;
        const creations = Array<Command>(size).fill({ kind: 'create', post: NEW_POST, perMinute });
        const { outcomes, commit } = decide(creations, { ...facts, nowMs }, randomUUID());
        for (const outcome of outcomes) {
          const hasRoom = posted.filter((time) => nowMs - time < 60_000).length < perMinute;
          expect(outcome).toMatchObject(hasRoom ? NEW_POST : { code: 'rate_limited' });
          if (hasRoom) posted.push(nowMs);
        }
        facts = { ...facts, nowMs, quotas: commit?.quotas ?? facts.quotas };
      }
    }),
    { seed: 1 },
  );
});

test('the first fifteen channels get a lane each, and later ones share one', () => {
  const channels = Array.from({ length: 18 }, (_, index) => `c${index}`);
  const creations = [...channels, 'c3'].map((channel): Command => ({
    kind: 'create',
    post: { ...NEW_POST, channel },
  }));
  const { commit } = decide(
    creations,
    { ...factsOf(new Map()), lanes: [{ lane: 1, channel: 'c0' }] },
    randomUUID(),
  );
  expect(commit?.created.map(({ lane }) => lane)).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 0, 0, 4,
  ]);
  expect(commit?.newLanes).toHaveLength(14);
});
