import fc from 'fast-check';
import { timeOf } from './times.js';

test('a time is written as toISOString writes it', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -1e12, max: Date.UTC(10_000, 0) - 1 }), (ms) => {
      expect(timeOf(ms)).toBe(new Date(ms).toISOString());
    }),
    { seed: 2027, numRuns: 1000 },
  );
});
