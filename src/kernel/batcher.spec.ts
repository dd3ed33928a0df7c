import fc from 'fast-check';
import { Batcher } from './batcher.js';
import { yieldToOthers } from './time.js';
import { afterReads } from './turn.js';

const MAX_WEIGHT = 10;

const job = fc.record({
  weight: fc.integer({ min: 1, max: 12 }),
  fate: fc.constantFrom('fine', 'fine', 'fine', 'refused', 'breaks the batch'),
  turnsBefore: fc.nat(2),
  turnsToRun: fc.nat(3),
  turnsAfterHandOver: fc.option(fc.nat(6)),
});

async function letTurnsPass(turns: number) {
  for (let turn = 0; turn < turns; turn++) await yieldToOthers();
}

test('runs each item once, in order, in full batches that overlap only after a hand-over, and answers its own caller', async () => {
  const property = fc.property(fc.array(job, { maxLength: 40, size: 'max' }), async (jobs) => {
    const batches: { ids: number[]; submitted: number; overlaps: boolean }[] = [];
    const outcomes: Promise<unknown>[] = [];
    let isRunning = false;
    let unfinished = 0;
    const batcher = new Batcher<number, number>({
      name: 'jobs',
      maxBatchWeight: MAX_WEIGHT,
      weigh: (id) => jobs[id].weight,
      run: async (ids, { handOver }) => {
        batches.push({ ids, submitted: outcomes.length, overlaps: isRunning || ++unfinished > 2 });
        isRunning = true;
        await letTurnsPass(jobs[ids[0]].turnsToRun);
        isRunning = false;
        const { turnsAfterHandOver } = jobs[ids[0]];
        if (turnsAfterHandOver !== null) {
          handOver();
          await letTurnsPass(turnsAfterHandOver);
        }
        unfinished--;
        if (ids.some((id) => jobs[id].fate === 'breaks the batch')) throw new Error('broken');
        return ids.map((id) => (jobs[id].fate === 'refused' ? new Error(`refused ${id}`) : id));
      },
    });
    for (const [id, { turnsBefore }] of jobs.entries()) {
      await letTurnsPass(turnsBefore);
      outcomes.push(batcher.submit(id).catch(({ message }) => message));
    }
    const answers = await Promise.all(outcomes);

    expect(batches.flatMap(({ ids }) => ids)).toEqual([...jobs.keys()]);
    for (const { ids, submitted, overlaps } of batches) {
      const weight = ids.reduce((sum, id) => sum + jobs[id].weight, 0);
      const next = ids.at(-1) + 1;
      const isBroken = ids.some((id) => jobs[id].fate === 'breaks the batch');
      expect(overlaps).toBe(false);
      expect(weight <= MAX_WEIGHT || ids.length === 1).toBe(true);
      expect(next === submitted || weight + jobs[next].weight > MAX_WEIGHT).toBe(true);
      expect(ids.map((id) => answers[id])).toEqual(
        ids.map((id) => (isBroken ? 'broken' : jobs[id].fate === 'refused' ? `refused ${id}` : id)),
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('refuses items past its limit, and takes more once it has caught up', async () => {
  const batcher = new Batcher({ name: 'votes', maxWaiting: 2, run: async (items) => items });
  const outcomes = await Promise.all([1, 2, 3].map((item) => batcher.submit(item).catch(({ code }) => code)));
  expect(outcomes).toEqual([1, 2, 'overloaded']);
  expect(await batcher.submit(4)).toBe(4);
});

test('begins the next batch at a hand-over', async () => {
  let finishFirst;
  const firstMayFinish = new Promise((resolve) => (finishFirst = resolve));
  const batcher = new Batcher({
    name: 'jobs',
    maxBatchWeight: 1,
    run: async (items, { handOver }) => {
      handOver();
      if (items[0] === 'first') await firstMayFinish;
      return items;
    },
  });
  const first = batcher.submit('first');
  finishFirst(await batcher.submit('second'));
  expect(await first).toBe('first');
});

test('runs items with one key once, and gives them the weight of one', async () => {
  const batches = [];
  const batcher = new Batcher({
    name: 'pages',
    maxBatchWeight: 3,
    keyOf: (item) => (item === 'unique' ? undefined : item),
    run: async (items) => (batches.push(items), items.map((item) => item.toUpperCase())),
  });
  const items = ['top', 'unique', 'top', 'unique', 'top', 'next', 'top'];
  expect(await Promise.all(items.map((item) => batcher.submit(item)))).toEqual(
    items.map((item) => item.toUpperCase()),
  );
  expect(batches).toEqual([
    ['top', 'unique', 'unique'],
    ['next', 'top'],
  ]);
});

test('tops a batch up with later items, as far as they fit', async () => {
  const batches = [];
  const batcher = new Batcher({
    name: 'writes',
    maxBatchWeight: 3,
    run: async (items, { topUp }) => {
      await letTurnsPass(3);
      topUp();
      batches.push(items);
      return items;
    },
  });
  const first = batcher.submit(1);
  await letTurnsPass(2);
  expect(await Promise.all([first, ...[2, 3, 4].map((item) => batcher.submit(item))])).toEqual([1, 2, 3, 4]);
  expect(batches).toEqual([[1, 2, 3], [4]]);
});

test('an item is dropped when its caller has left or its deadline has passed', async () => {
  const batches: string[][] = [];
  const leaver = { destroyed: false };
  const batcher = new Batcher<string, string>({
    name: 'reads',
    maxBatchWeight: 1,
    maxWaitMs: 500,
    run: async (items) => {
      batches.push(items);
      leaver.destroyed = true;
      if (items[0] === 'slow') await new Promise((resolve) => setTimeout(resolve, 550));
      return items;
    },
  });
  const outcomes = [['first'], ['left', leaver], ['slow'], ['late']].map(
    ([item, requester]: [string, never]) => batcher.submit(item, requester).catch(({ code }) => code),
  );
  expect(await Promise.all(outcomes)).toEqual(['first', 'caller_left', 'slow', 'overloaded']);
  expect(batches).toEqual([['first'], ['slow']]);
  expect(await batcher.submit('next')).toBe('next');
});

test('begins a batch with half of a crowd, but keeps a small one together', async () => {
  const sizesOfBatches = async (callers: number) => {
    const sizes: number[] = [];
    const batcher = new Batcher<number, number>({
      name: 'jobs',
      halvesCrowds: true,
      run: async (ids, { handOver }) => {
        sizes.push(ids.length);
        handOver();
        await yieldToOthers();
        return ids;
      },
    });
    const ids = [...Array(callers).keys()];
    expect(await Promise.all(ids.map((id) => batcher.submit(id)))).toEqual(ids);
    return sizes;
  };

  expect(await sizesOfBatches(30)).toEqual([30]);
  expect(await sizesOfBatches(201)).toEqual([101, 100]);
});

test('sends the next batch beside a full one, and lets one with room finish first', async () => {
  const begun: number[][] = [];
  const store = Promise.withResolvers<void>();
  const batcher = (): Batcher<number, number> =>
    new Batcher({
      name: 'jobs',
      overlapsWhenFull: true,
      maxBatchWeight: 2,
      run: (ids) => (begun.push(ids), store.promise.then(() => ids)),
    });
  const [crowded, calm] = [batcher(), batcher()];
  const answers = [...[1, 2, 3, 4, 5].map((id) => crowded.submit(id)), calm.submit(6)];
  await letTurnsPass(2);
  answers.push(calm.submit(7));
  await letTurnsPass(2);

  expect(begun).toEqual([[1, 2], [3, 4], [6]]);
  store.resolve();
  expect(await Promise.all(answers)).toEqual([1, 2, 3, 4, 5, 6, 7]);
});

describe('a batcher that gathers while the node is busy', () => {
  let nowMs: number;
  let sizes: number[];
  let batcher: Batcher<number, number>;

  beforeEach(async () => {
    [nowMs, sizes] = [0, []];
    jest.spyOn(performance, 'now').mockImplementation(() => nowMs);
    const run = async (items: number[]) => (sizes.push(items.length), items);
    batcher = new Batcher({ name: 'jobs', gathersWhileBusy: true, run });
    await batcher.submit(0);
  });
  afterEach(() => jest.restoreAllMocks());

  /** One item arrives in each turn, as other requests do. */
  async function submitWhileBusy(turns: number, msPerTurn: number) {
    const answers: Promise<number>[] = [];
    for (let turn = 0; turn < turns; turn++) {
      answers.push(batcher.submit(turn));
      await afterReads();
      nowMs += msPerTurn;
    }
    expect(await Promise.all(answers)).toEqual([...answers.keys()]);
  }

  test('waits for no clock on an idle node', async () => {
    for (const item of [1, 2, 3]) expect(await batcher.submit(item)).toBe(item);
    expect(sizes).toEqual([1, 1, 1, 1]);
  });

  test('sends the items of many busy turns together', async () => {
    await submitWhileBusy(10, 0);
    expect(sizes).toEqual([1, 10]);
  });

  test('stops gathering once the batch is no longer small', async () => {
    await submitWhileBusy(100, 0);
    expect(Math.min(...sizes.slice(1, -1))).toBeGreaterThanOrEqual(32);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(34);
  });

  test('stops gathering after 20 ms, however busy the node stays', async () => {
    await submitWhileBusy(40, 5);
    expect(Math.max(...sizes)).toBeGreaterThanOrEqual(4);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(6);
  });
});
