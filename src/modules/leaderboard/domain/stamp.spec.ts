import fc from 'fast-check';
import { isStamp, stampBounds, stampOf, subscoreKeyOf, subscoresOf } from './stamp.js';

const seq = fc.integer({ min: 0, max: 2 ** 48 - 1 });
const value = fc.oneof(fc.integer({ min: -1, max: 1 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
const columns = fc.array(
  fc.record({ name: fc.constant('n'), order: fc.constantFrom('asc', 'desc'), a: value, b: value }),
  { maxLength: 4 },
);

test('stamps sort as text by each subscore in turn, and then by position', async () => {
  await fc.assert(
    fc.property(columns, seq, seq, (columns, seqA, seqB) => {
      const [a, b] = [columns.map(({ a }) => a), columns.map(({ b }) => b)];
      const [stampA, stampB] = [
        stampOf(seqA, subscoreKeyOf(columns, a)),
        stampOf(seqB, subscoreKeyOf(columns, b)),
      ];
      const decisive = columns.find(({ a, b }) => a !== b);
      const isFirst = decisive ? decisive.a < decisive.b === (decisive.order === 'asc') : seqA < seqB;
      expect(stampA < stampB).toBe(isFirst);
      expect(isStamp(stampA) && stampA <= stampBounds(columns)[1]).toBe(true);
      expect(subscoresOf(stampA) ?? []).toEqual(a.map((subscore) => subscore + 0));
    }),
    { seed: 2027, numRuns: 1000 },
  );
});
