import fc from 'fast-check';
import { RowMerger } from './row-merger.js';

const keys = fc
  .uniqueArray(fc.string({ unit: fc.constantFrom(...'0ab'), maxLength: 4 }))
  .map((list) => list.sort());

function* chunksOf(rows: string[], size: number) {
  for (let at = 0; at < rows.length; at += size) yield Buffer.from(rows.slice(at, at + size).join(''));
}

test('gives each key once and in order, and leaves a stored row as it is', async () => {
  const sizes = fc.integer({ min: 1, max: 5 });
  await fc.assert(
    fc.property(keys, keys, sizes, sizes, async (added, stored, addedSize, storedSize) => {
      const merger = new RowMerger(Buffer.from('\tnew\n'));
      const storedRows = (async function* () {
        yield* chunksOf(
          stored.map((key) => `${key}\told\n`),
          storedSize,
        );
      })();
      let merged = '';
      for await (const rows of merger.merge(
        chunksOf(
          added.map((key) => `${key}\n`),
          addedSize,
        ),
        storedRows,
      ))
        merged += rows.toString();
      const all = [...new Set([...added, ...stored])].sort();
      expect(merged).toBe(all.map((key) => `${key}\t${stored.includes(key) ? 'old' : 'new'}\n`).join(''));
      expect(merger.overlap).toBe(added.length + stored.length - all.length);
    }),
    { seed: 3, numRuns: 200 },
  );
});
