import { Batcher } from '../../../kernel/batcher.js';
import { keyOfPage, type Lookup, type LookupQuery, type Page, type PageQuery } from '../domain/queries.js';
import type { Indexed } from './index-ports.js';

/** `undefined` if there is no such board, and `null` if the store cannot serve. */
export type Answer<T> = Indexed<T> | undefined | null;

/** Gives `undefined` if it cannot serve. */
export interface ReadStore {
  lookup(queries: readonly LookupQuery[]): Promise<Answer<Lookup>[] | undefined>;
  pages(queries: readonly PageQuery[]): Promise<Answer<Page>[] | undefined>;
}

/** Keeps one script to a few milliseconds. */
const BATCH_ROWS = 4000;
/** Added to each page's weight, so that a busy node has several batches, and renders one while Redis reads the next. */
const PAGE_SURCHARGE_ROWS = 180;
/** Longer than the first count of a board of a million takes, when Redis has just gone. */
const MAX_WAIT_MS = 4000;
/** A group's size is not known until it is read, and each member costs a search for their rank. */
const GROUP_ROWS = 400;

/** The reads that wait for one store. Callers in a batch may share an answer. */
export class ReadBatches {
  readonly lookups: Batcher<LookupQuery, Answer<Lookup>>;
  readonly pages: Batcher<PageQuery, Answer<Page>>;

  constructor(store: ReadStore) {
    this.lookups = new Batcher({
      name: 'rank lookups',
      run: (queries) => lookUpTogether(store, queries),
      halvesCrowds: true,
      overlapsWhenFull: true,
      weigh: ({ playerIds, isGroup }) => (isGroup ? GROUP_ROWS : 1 + playerIds.length),
      maxBatchWeight: BATCH_ROWS,
      maxWaitMs: MAX_WAIT_MS,
    });
    this.pages = new Batcher({
      name: 'board pages',
      run: async (queries) => (await store.pages(queries)) ?? queries.map(() => null),
      keyOf: keyOfPage,
      overlapsWhenFull: true,
      weigh: ({ limit }) => limit + PAGE_SURCHARGE_ROWS,
      maxBatchWeight: BATCH_ROWS,
      maxWaitMs: MAX_WAIT_MS,
    });
  }
}

/** Lookups of one board become one query. */
async function lookUpTogether(store: ReadStore, queries: readonly LookupQuery[]): Promise<Answer<Lookup>[]> {
  const merged = new Map<string | number, LookupQuery & { playerIds: string[]; slot: number }>();
  const slots = queries.map(({ board, detail, playerIds, isGroup }, n) => {
    const query = merged.getOrInsertComputed(isGroup ? n : detail + board, () => ({
      board,
      detail,
      isGroup,
      playerIds: [],
      slot: merged.size,
    }));
    query.playerIds.push(...playerIds);
    return query.slot;
  });
  const answers = await store.lookup([...merged.values()]);
  return slots.map((slot) => (answers ? answers[slot] : null));
}
