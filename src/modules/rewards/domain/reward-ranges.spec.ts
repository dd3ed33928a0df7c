import fc from 'fast-check';
import { rangesProblem, rewardFor } from './reward-ranges.js';

const rank = fc.nat(9);
const tier = fc.constantFrom(undefined, 'silver', 'gold');

it('pays as if earlier ranges were painted over later ones', async () => {
  await fc.assert(
    fc.property(fc.array(fc.record({ from: rank, to: rank, tier })), tier, (spans, playerTier) => {
      const ranges = spans.map((span, index) => ({ ...span, reward: { index } }));
      const painted = new Array(10).fill(undefined);
      for (const { from, to, tier, reward } of ranges.toReversed())
        if (!tier || tier === playerTier) painted.fill(reward, from, to + 1);
      expect(painted.map((_, rank) => rewardFor(ranges, rank, playerTier))).toEqual(painted);
    }),
    { seed: 1 },
  );
});

it('names a range that could never pay', () => {
  const fine = { from: 0, to: 0, reward: {} };
  expect(rangesProblem([fine, { ...fine, tier: 'gold' }], ['gold'])).toBeUndefined();
  expect(rangesProblem([fine, { ...fine, from: 1 }])).toBe('rewards[1].to must not be less than its from');
  expect(rangesProblem([{ ...fine, tier: 'gold' }])).toBe('rewards[0].tier needs a league');
  expect(rangesProblem([{ ...fine, tier: 'tin' }], ['gold'])).toBe('rewards[0].tier must be one of: gold');
});
