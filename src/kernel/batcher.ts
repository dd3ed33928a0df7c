import { channel } from 'node:diagnostics_channel';
import { AppError, overloaded } from './errors.js';
import { SECOND_MS } from './time.js';
import { afterHandlers, isNextTurnIdle } from './turn.js';

export interface BatchReport {
  name: string;
  size: number;
}

/** Every batch is announced here, for metrics. */
export const batchReports = channel('rostrum:batch');

/** The connection that waits for an answer. A socket is one as it stands, so passing it costs nothing. */
export interface Requester {
  readonly destroyed: boolean;
}

export interface BatchControls {
  /** Lets the next batch begin beside what is left of this one. */
  readonly handOver: () => void;
  /** Until the hand-over, adds the items that have arrived since. For a batch that queues before it reads. */
  readonly topUp: () => void;
}

export interface BatcherOptions<Item, Result> {
  /** Plural, as in "Too many votes at once". Also labels the batch-size metric. */
  name: string;
  /** Gives one result per item, in order. An `Error` fails that item alone; a throw fails the batch. */
  run: (items: Item[], controls: BatchControls) => Promise<(Result | Error)[]>;
  /** Items with one key are run once per batch, and share the result. */
  keyOf?: (item: Item) => string | undefined;
  /** An item's share of a batch, 1 by default. An item heavier than a batch runs alone. */
  weigh?: (item: Item) => number;
  maxBatchWeight?: number;
  /** Past this many waiting items, callers are refused with 503. */
  maxWaiting?: number;
  /** An item that no batch has taken within this time, 10 seconds by default, is refused with 503. */
  maxWaitMs?: number;
  /** By default 2: a batch that has handed over, and the one after it. */
  maxInFlight?: number;
  /**
   * A batch begins with at most half of a crowd, so that the node works on one half while the store has the other.
   * That gains scores, joins and lookups 6%, and competition scores a quarter. Pages that callers share lose by it.
   */
  halvesCrowds?: boolean;
  /**
   * A full batch hands over at once, so that the store has the next one while the node reads this one's reply. That
   * gains league groups a quarter, and the rows around a player a tenth.
   */
  overlapsWhenFull?: boolean;
  /**
   * A small batch that would closely follow the last one waits for as long as the node has other work. That suits
   * Postgres, where a call costs far more than its items. It gains mixed traffic a third.
   */
  gathersWhileBusy?: boolean;
}

interface Waiter<Item, Result> {
  item: Item;
  requester: Requester | undefined;
  deadline: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

class Batch<Item, Result> {
  readonly items: Item[] = [];
  readonly callers: { waiter: Waiter<Item, Result>; slot: number }[] = [];
  /** Whether an item was left waiting for its weight. */
  isFull = false;
  private readonly slotsByKey = new Map<string | undefined, number>();
  private weight = 0;

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  /** Takes from the front of `waiting` as many as fit, and refuses those that are no longer worth running. */
  fillFrom(waiting: Waiter<Item, Result>[], maxCallers = MAX_CALLERS): void {
    const now = performance.now();
    const firstTooMany = waiting.findIndex(
      (waiter) => !this.drop(waiter, now) && (this.callers.length === maxCallers || !this.add(waiter)),
    );
    waiting.splice(0, firstTooMany === -1 ? waiting.length : firstTooMany);
  }

  answer(results: readonly (Result | Error)[]): void {
    for (const { waiter, slot } of this.callers) {
      const result = results[slot] as Result | Error;
      if (result instanceof Error) waiter.reject(result);
      else waiter.resolve(result);
    }
  }

  private drop({ requester, deadline, reject }: Waiter<Item, Result>, now: number): boolean {
    if (requester?.destroyed) reject(CALLER_LEFT);
    else if (now > deadline) reject(overloaded(this.options.name));
    else return false;
    return true;
  }

  private add(waiter: Waiter<Item, Result>): boolean {
    const { keyOf, weigh, maxBatchWeight = 1000 } = this.options;
    const key = keyOf?.(waiter.item);
    let slot = this.slotsByKey.get(key);
    if (slot === undefined) {
      const weight = this.weight + (weigh?.(waiter.item) ?? 1);
      this.isFull = weight > maxBatchWeight && this.items.length > 0;
      if (this.isFull) return false;
      this.weight = weight;
      slot = this.items.push(waiter.item) - 1;
      if (key !== undefined) this.slotsByKey.set(key, slot);
    }
    this.callers.push({ waiter, slot });
    return true;
  }
}

const CALLER_LEFT = new AppError('unavailable', 'caller_left', 'The caller hung up before its turn.');
/** They are answered in one go, during which nothing else is served. */
const MAX_CALLERS = 1000;
/** A smaller batch costs more in round trips than it gains by overlapping. */
const SMALL_BATCH = 32;
/** A batch stops gathering this long after the last one began. */
const GATHERING_MS = 20;

/**
 * Items that arrive while a batch is in flight form the next batch. There is no timer, so an idle service
 * adds no delay. An item never joins a batch that began to read before it arrived, so reads see earlier writes.
 */
export class Batcher<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private readonly inFlight = new Set<Batch<Item, Result>>();
  private isHandedOver = true;
  private isGathering = false;
  private lastBegunMs = -Infinity;

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  /** Give reads their `requester`: the item is dropped if that hangs up before its batch begins. */
  submit(item: Item, requester?: Requester): Promise<Result> {
    const { name, maxWaiting = 20_000, maxWaitMs = 10 * SECOND_MS } = this.options;
    if (this.waiting.length >= maxWaiting) return Promise.reject(overloaded(name));
    const deadline = performance.now() + maxWaitMs;
    return new Promise((resolve, reject) => {
      // Handlers run in lockstep, so the rest of this turn's requests are in by the next tick. Waiting for the next
      // turn instead cost mixed traffic a tenth of its throughput.
      if (this.waiting.push({ item, requester, deadline, resolve, reject }) === 1)
        process.nextTick(() => this.runNext());
    });
  }

  private runNext(isNodeIdle = false): void {
    const { maxInFlight = 2 } = this.options;
    if (!this.isHandedOver || this.inFlight.size === maxInFlight || this.waiting.length === 0) return;
    if (!isNodeIdle && this.isWorthGathering()) return void this.gather();
    this.lastBegunMs = performance.now();
    const batch = new Batch(this.options);
    batch.fillFrom(this.waiting, this.options.halvesCrowds ? this.halfOfCrowd() : MAX_CALLERS);
    if (batch.items.length > 0) void this.runBatch(batch);
  }

  private isWorthGathering(): boolean {
    if (!this.options.gathersWhileBusy || this.waiting.length >= SMALL_BATCH) return false;
    return performance.now() - this.lastBegunMs < GATHERING_MS;
  }

  private async gather(): Promise<void> {
    if (this.isGathering) return;
    this.isGathering = true;
    const isNodeIdle = await isNextTurnIdle();
    this.isGathering = false;
    this.runNext(isNodeIdle);
  }

  private halfOfCrowd(): number {
    let crowd = this.waiting.length;
    for (const { callers } of this.inFlight) crowd += callers.length;
    return Math.min(Math.max(Math.ceil(crowd / 2), SMALL_BATCH), MAX_CALLERS);
  }

  private async runBatch(batch: Batch<Item, Result>): Promise<void> {
    this.inFlight.add(batch);
    this.isHandedOver = false;
    let isLeading = true;
    const handOver = (): void => {
      if (isLeading) this.isHandedOver = true;
      isLeading = false;
      this.runNext();
    };
    const topUp = (): void => {
      if (isLeading) batch.fillFrom(this.waiting);
    };
    let results: (Result | Error)[];
    try {
      const running = this.options.run(batch.items, { handOver, topUp });
      if (this.options.overlapsWhenFull && batch.isFull) handOver();
      results = await running;
    } catch (error) {
      results = batch.items.map(() => error as Error);
    }
    batchReports.publish({ name: this.options.name, size: batch.callers.length } satisfies BatchReport);
    this.inFlight.delete(batch);
    handOver();
    // Every batch of this turn is sent first, so that the stores work while the answers are written. That gains mixed
    // traffic a sixth.
    await afterHandlers();
    batch.answer(results);
  }
}
