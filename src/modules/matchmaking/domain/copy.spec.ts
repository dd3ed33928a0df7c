import fc from 'fast-check';
import type { Competition } from './competition.js';
import { copyOf, holdsSeat, isCurrent, LEASE_MS } from './copy.js';
import { documentOf } from './document.js';
import { updatesFor } from './updates.js';

const RUNNING: Competition = {
  id: 'c',
  queue: 'default',
  endsAt: 10_000,
  isFinished: false,
  version: 1,
  playerIds: [],
  scores: [],
  rules: null,
  leftSeats: [],
  bannedSeats: [],
  erasedSeats: [],
  result: null,
};

test('standings go by score, then by id ignoring case, then by code point', async () => {
  const id = fc.string({
    unit: fc.constantFrom('a', 'A', 'b', 'B', '1', 'É', 'é', 'Ａ', '😀', '😁'),
    maxLength: 3,
  });
  const byCodePoint = (one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other));
  const seats = fc.uniqueArray(fc.record({ player_id: id, score: fc.integer({ min: -1, max: 1 }) }), {
    selector: ({ player_id }) => player_id,
  });
  await fc.assert(
    fc.property(seats, (seats) => {
      const playerIds = seats.map(({ player_id }) => player_id);
      const expected = seats
        .toSorted((one, other) => byCodePoint(one.player_id, other.player_id))
        .toSorted((one, other) => byCodePoint(one.player_id.toLowerCase(), other.player_id.toLowerCase()))
        .toSorted((one, other) => other.score - one.score);
      const { leaderboard } = documentOf({ ...RUNNING, playerIds, scores: seats.map(({ score }) => score) });
      expect(leaderboard).toEqual(expected);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a copy is current for its lease, and past its end only if it is finished', () => {
  expect(isCurrent(copyOf(RUNNING, 0), LEASE_MS - 1)).toBe(true);
  expect(isCurrent(copyOf(RUNNING, 0), LEASE_MS)).toBe(false);
  expect(isCurrent(copyOf(RUNNING, 9999), 10_000)).toBe(false);
  expect(isCurrent(copyOf({ ...RUNNING, isFinished: true }, 9999), 10_000)).toBe(true);
  expect(isCurrent(copyOf({ ...RUNNING, isFinished: true }, 0), 1e12)).toBe(false);
});

test('a copy stops speaking for a player who has left, and for all shortly before its end', () => {
  expect(holdsSeat(copyOf(RUNNING, 0), 0, 0)).toBe(true);
  expect(holdsSeat(copyOf(RUNNING, 0), 0, 9000)).toBe(false);
  expect(holdsSeat(copyOf({ ...RUNNING, leftSeats: [0] }, 0), 0, 0)).toBe(false);
});

test.each([
  [undefined, { version: 1 }, ['matched']],
  [undefined, { version: 2 }, ['matched', 'standings']],
  [{ id: 'earlier', version: 9 }, { version: 2, isFinished: true }, ['matched', 'finished']],
  [{ id: 'c', version: 2 }, { version: 3 }, ['standings']],
  [{ id: 'c', version: 2 }, { version: 3, isFinished: true }, ['finished']],
  [{ id: 'c', version: 3 }, { version: 3, isFinished: true }, []],
  [{ id: 'c', version: 3 }, { version: 2 }, []],
])('a follower who saw %j is told of %j with %j', (seen, latest, types) => {
  expect(updatesFor(seen, copyOf({ ...RUNNING, ...latest }, 0))).toEqual(types);
});
