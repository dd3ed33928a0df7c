import fc from 'fast-check';
import { CallWindow } from './call-window.js';

test('allows a call exactly when the last minute holds fewer than the limit', async () => {
  const gaps = fc.array(fc.constantFrom(0, 1, 10_000, 29_999, 30_000, 60_000), {
    maxLength: 60,
    size: 'max',
  });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 }), gaps, (limit, gapsMs) => {
      const window = new CallWindow({ calls: limit, spanMs: 60_000 });
      const calls: number[] = [];
      let now = 0;
      for (const gapMs of gapsMs) {
        now += gapMs;
        const hasRoom = calls.filter((time) => now - time < 60_000).length < limit;
        expect(now >= window.nextCallAt).toBe(hasRoom);
        if (!hasRoom) continue;
        window.record(now);
        calls.push(now);
      }
    }),
    { seed: 1 },
  );
});
