import { type LevelRange, spreadOf } from './ticket.js';

/** A competition that began moments ago and is not full. */
export interface OpenCompetition extends LevelRange {
  readonly id: string;
  readonly queue: string;
  readonly freeSeats: number;
}

type Vacancy = { -readonly [Field in keyof OpenCompetition]: OpenCompetition[Field] };

/** The free seats of one pool, filed in bands of levels so that a search looks only at those nearby. */
export class OpenSeats {
  private readonly bands: Map<number, Vacancy[]>;

  constructor(
    competitions: readonly OpenCompetition[],
    private readonly levelGap: number,
  ) {
    const vacancies = competitions.map((competition) => ({ ...competition }));
    this.bands = Map.groupBy(vacancies, ({ lowestLevel }) => this.bandOf(lowestLevel));
  }

  /** Takes `count` seats where the spread, with `level` in it, is least and within the gap. Gives that competition's id. */
  take(level: number, count: number): string | undefined {
    const band = this.bandOf(level);
    let closest: Vacancy | undefined;
    let leastSpread = this.levelGap + 1;
    for (const vacancy of [band - 1, band, band + 1].flatMap((near) => this.bands.get(near) ?? [])) {
      const spread = spreadOf(widened(vacancy, level));
      if (vacancy.freeSeats >= count && spread < leastSpread) [closest, leastSpread] = [vacancy, spread];
    }
    if (closest) Object.assign(closest, widened(closest, level), { freeSeats: closest.freeSeats - count });
    return closest?.id;
  }

  private bandOf(level: number): number {
    return Math.floor(level / (this.levelGap + 1));
  }
}

function widened({ lowestLevel, highestLevel }: LevelRange, level: number): LevelRange {
  return { lowestLevel: Math.min(lowestLevel, level), highestLevel: Math.max(highestLevel, level) };
}
