import { Tally } from './tally.js';

/** Where an entry stands in its ranking's order. */
export interface Place {
  readonly sortKey: number;
  readonly stamp: string;
}

/** The `size` ranked entries from a place on. */
export interface Range extends Place {
  readonly size: number;
}

/** What a walk of consecutive entries found: the place of every `RANGE_SIZE`th, and the two letters of each one's country. */
export interface Survey {
  readonly starts: readonly Place[];
  readonly countries: string;
}

export const RANGE_SIZE = 32;
export const TOP: Place = { sortKey: -Number.MAX_VALUE, stamp: '' };
const CROWDED_SIZE = 8 * RANGE_SIZE;
const EVERYONE = '';

/**
 * How many ranked entries, and how many of each country, lie in each short range of a ranking's order. A rank is then
 * a sum and a walk of one range, where it would be a walk from the top.
 */
export class RangeCounts {
  private starts: Place[] = [TOP];
  private readonly tallies = new Map([[EVERYONE, new Tally(new Int32Array(1))]]);
  private readonly crowded = new Set<Place>();

  total(country = EVERYONE): number {
    return this.tallies.get(country)?.total ?? 0;
  }

  add(place: Place, country: string, step: 1 | -1): void {
    this.addAt(this.indexOf(place), country, step);
  }

  /** The range that holds a place, and how many entries come before that range. */
  locate(place: Place, country: string): Range & { before: number; beforeInCountry: number } {
    const index = this.indexOf(place);
    const beforeInCountry = this.tallies.get(country)?.before(index) ?? 0;
    return { ...this.rangeAt(index), before: this.tallyOf(EVERYONE).before(index), beforeInCountry };
  }

  /** Where the rows `[start, end)` of a list are: in each range, `take` of the list's rows after the first `skip`. */
  *slices(
    start: number,
    end: number,
    country = EVERYONE,
  ): Iterable<Range & { before: number; skip: number; take: number }> {
    for (let row = start; row < Math.min(end, this.total(country));) {
      const list = this.tallyOf(country);
      const index = list.find(row);
      const skip = row - list.before(index);
      const take = Math.min(end - row, list.at(index) - skip);
      yield { ...this.rangeAt(index), before: this.tallyOf(EVERYONE).before(index), skip, take };
      row += take;
    }
  }

  /** The ranges that have grown too long to walk. Each should be surveyed and split. */
  crowdedRanges(): Range[] {
    return Array.from(this.crowded, (start) => this.rangeAt(this.indexOf(start)));
  }

  /** Replaces the range that begins at `start` with what a walk of it found. */
  split(start: Place, { starts, countries }: Survey): void {
    const index = this.indexOf(start);
    this.crowded.delete(this.starts[index] as Place);
    this.starts = [...this.starts.slice(0, index + 1), ...starts.slice(1), ...this.starts.slice(index + 1)];
    for (const [country, tally] of this.tallies)
      this.tallies.set(country, tally.widened(index, Math.max(1, starts.length)));
    for (let n = 0; 2 * n < countries.length; n++) {
      this.addAt(index + Math.floor(n / RANGE_SIZE), countries.slice(2 * n, 2 * n + 2), 1);
    }
  }

  private addAt(index: number, country: string, step: number): void {
    const everyone = this.tallyOf(EVERYONE);
    everyone.add(index, step);
    this.tallyOf(country).add(index, step);
    if (everyone.at(index) > CROWDED_SIZE) this.crowded.add(this.starts[index] as Place);
  }

  private tallyOf(country: string): Tally {
    return this.tallies.getOrInsertComputed(country, () => new Tally(new Int32Array(this.starts.length)));
  }

  private rangeAt(index: number): Range {
    const { sortKey, stamp } = this.starts[index] as Place;
    return { sortKey, stamp, size: this.tallyOf(EVERYONE).at(index) };
  }

  /** The last range that starts at or before the place. */
  private indexOf({ sortKey, stamp }: Place): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      const start = this.starts[middle] as Place;
      if (start.sortKey === sortKey ? start.stamp <= stamp : start.sortKey < sortKey) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
