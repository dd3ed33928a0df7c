import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { AppError } from './errors.js';
import { OrderedWriter } from './ordered-writer.js';

/** A counter behind a head, whose commits run in order and are answered late. A command's result is the count after it. */
function counterWith(mishaps: string[]) {
  const store = {
    head: 'start',
    count: 0,
    heads: new Set<string>(),
    inFlight: 0,
    mostInFlight: 0,
    published: [],
  };
  let batches = 0;
  const decideOn = (commands, { head, count }) => ({
    base: head,
    head: `${++batches}`,
    count: count + commands.length,
    commands,
  });
  const swap = ({ base, head, count }) =>
    base === store.head && Boolean(Object.assign(store, { head, count }).heads.add(head));
  const writer = new OrderedWriter(
    { name: 'counts', maxInFlight: 3, maxBatchWeight: 2 },
    {
      exclusively: (work) => work(true),
      decide: async (commands) => decideOn(commands, store),
      decideAfter: async (commands, earlier) => decideOn(commands, earlier.at(-1)),
      async commit(decision, locked) {
        const mishap = locked ? 'none' : mishaps.shift();
        if (mishap === 'another node wrote') store.head += '!';
        const isCommitted = mishap !== 'request lost' && swap(decision);
        store.mostInFlight = Math.max(store.mostInFlight, ++store.inFlight);
        await sleep(1);
        store.inFlight--;
        if (mishap?.endsWith('lost')) throw new AppError('unavailable', 'lost', mishap);
        return isCommitted;
      },
      wasCommitted: ({ head }) => store.heads.has(head),
      async publish({ count, commands }, handOver) {
        store.published.push(count);
        handOver();
        return commands.map((_, n) => count - n);
      },
    },
  );
  const countTo = async (total) =>
    (await Promise.all(Array.from({ length: total }, () => writer.submit({})))).sort((a, b) => a - b);
  return { store, countTo };
}

const upTo = (total) => Array.from({ length: total }, (_, n) => n + 1);

test('several commits are in flight at once, and are published in their order', async () => {
  const { store, countTo } = counterWith([]);
  expect(await countTo(12)).toEqual(upTo(12));
  expect([store.mostInFlight, store.published]).toEqual([3, [2, 4, 6, 8, 10, 12]]);
});

test('each command counts once, whichever commits fail or go unanswered', () => {
  const mishap = fc.constantFrom('none', 'none', 'another node wrote', 'request lost', 'reply lost');
  return fc.assert(
    fc.property(fc.array(mishap, { maxLength: 8 }), async (mishaps) => {
      const { store, countTo } = counterWith([...mishaps]);
      expect([await countTo(15), store.count]).toEqual([upTo(15), 15]);
    }),
    { seed: 22 },
  );
});
