import fc from 'fast-check';
import { bestScore, controversialScore, hotScore, lowestBestScore } from './scores.js';

const tally = (upvotes: number, downvotes: number) => ({ upvotes, downvotes });
const votes = fc.nat(1_000_000);

test.each([
  [0, 0, 0, 0],
  [1, 0, 0, 0],
  [100, 0, 0, 2],
  [5, 15, 0, -1],
  [0, 0, 45_000, 1],
  [12, 2, 90_000, 3],
])('hot: %d up and %d down, %d seconds after the epoch, is %d', (up, down, seconds, score) => {
  expect(hotScore({ ...tally(up, down), createdAtMs: (1_134_028_003 + seconds) * 1000 })).toBeCloseTo(
    score,
    9,
  );
});

test.each([
  [10, 1, 0.739495],
  [1, 0, 0.378448],
  [0, 0, 0],
])('best: %d up and %d down is %d', (up, down, score) => {
  expect(bestScore(tally(up, down))).toBeCloseTo(score, 6);
});

test.each([
  [10, 5, 3.872983],
  [5, 10, 3.872983],
  [7, 7, 14],
  [9, 0, 0],
  [0, 9, 0],
])('controversial: %d up and %d down is %d', (up, down, score) => {
  expect(controversialScore(tally(up, down))).toBeCloseTo(score, 6);
});

test('best lies between 0 and the share of upvotes, and an upvote raises it', async () => {
  await fc.assert(
    fc.property(votes, votes, (up, down) => {
      const score = bestScore(tally(up, down));
      expect(score).toBeGreaterThanOrEqual(0);
      expect(score).toBeLessThanOrEqual(up === 0 ? 0 : up / (up + down));
      expect(bestScore(tally(up + 1, down))).toBeGreaterThan(score);
    }),
    { seed: 1 },
  );
});

test('no post within min_vote has a best score below the lowest', () => {
  for (const count of [0, 1, 2, 3, 10]) {
    const scores = Array.from({ length: 5000 }, (_, down) => bestScore(tally(down + count, down)));
    expect(Math.min(...scores)).toBeGreaterThanOrEqual(lowestBestScore(count));
  }
});
