import fc from 'fast-check';
import { ifFresh, lastKnown, reportEntry } from './freshness.js';

const REPORT = { text: '{}', isStale: false };
const times = fc.integer({ min: 0, max: 1_000_000 });

test('the last known report is the newest, and serving it again never extends its life', async () => {
  await fc.assert(
    fc.property(fc.array(times), times, times, (fetchTimes, staleMs, laterMs) => {
      const copies = fetchTimes.map((time) => reportEntry(REPORT, time, staleMs));
      const newest = Math.max(...fetchTimes);
      const end = newest + 600_000 + staleMs;
      const now = 1_000_000 + laterMs;
      const stale = lastKnown([undefined, ...copies], now);
      expect(stale?.fetchedAt).toEqual(now < end ? newest : undefined);
      expect(ifFresh(lastKnown([stale], end - 1), end)).toBeUndefined();
      expect(lastKnown([stale], end)).toBeUndefined();
    }),
    { seed: 1 },
  );
});
