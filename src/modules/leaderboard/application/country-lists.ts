import { Injectable } from '@nestjs/common';
import { sleep } from '../../../kernel/time.js';
import { RankIndex } from './ports.js';

/** Long enough for a board of a few thousand entries. Readers of a larger one turn to Postgres meanwhile. */
const PATIENCE_MS = 100;
/** One whole pass fills a list. A country that is asked for midway needs the next one too. */
const MAX_PASSES = 3;

export interface Filling {
  /** Resolves when the lists are whole, or Redis has failed. */
  readonly done: Promise<void>;
  /** Whether that happened within a moment of the start. */
  readonly isQuick: Promise<boolean>;
}

/**
 * Fills a country's list in the index when it is first asked for. A list costs half as much memory again as its
 * entries, and many boards are never read by country.
 */
@Injectable()
export class CountryLists {
  private readonly fillings = new Map<string, Filling & { wanted: Set<string> }>();
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(private readonly index: RankIndex) {}

  fill(board: string, countries: readonly string[]): Filling {
    const filling = this.fillings.getOrInsertComputed(board, () => {
      const wanted = new Set(countries);
      const done = this.passOver(board, wanted);
      return { wanted, done, isQuick: Promise.race([done.then(() => true), sleep(PATIENCE_MS, false)]) };
    });
    for (const country of countries) filling.wanted.add(country);
    return filling;
  }

  private async passOver(board: string, wanted: Set<string>): Promise<void> {
    const partition = this.index.partitionOf(board);
    let cursor = '0';
    for (let passes = 0; wanted.size > 0 && passes < MAX_PASSES; passes += Number(cursor === '0')) {
      const asked = [...wanted];
      const step = await this.inTurn(() => partition.fillCountries(board, asked, cursor));
      if (!step) break;
      for (const country of asked) if (!step.value.unfinished.includes(country)) wanted.delete(country);
      cursor = step.value.cursor;
    }
    this.fillings.delete(board);
  }

  /** A node has one step in Redis at a time, so that no read waits behind more than one. */
  private inTurn<T>(step: () => Promise<T>): Promise<T> {
    const turn = this.lastStep.then(step);
    this.lastStep = turn;
    return turn;
  }
}
