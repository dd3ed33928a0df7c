import { NO_COUNTRY } from './entry.js';

export interface FinalPlace {
  readonly rank: number;
  readonly countryRank: number | null;
  readonly groupRank: number | null;
}

/** Numbers the ranked entries of one season, which must be given best first. */
export class FinalRanks {
  total = 0;
  private readonly counts = new Map<string | number, number>();

  next(country: string, group: number | null): FinalPlace {
    return {
      rank: this.total++,
      countryRank: country === NO_COUNTRY ? null : this.nextIn(country),
      groupRank: group === null ? null : this.nextIn(group),
    };
  }

  private nextIn(list: string | number): number {
    const before = this.counts.get(list) ?? 0;
    this.counts.set(list, before + 1);
    return before;
  }
}
