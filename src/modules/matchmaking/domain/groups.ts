import type { Lineup, Lineups, Shape } from './lineup.js';
import { sizeOf, type Ticket } from './ticket.js';

/** A search for the tightest group that holds `anchor`, fills `shape` and is no wider than `maxSpread`. */
export interface GroupSearch {
  readonly anchor: Ticket;
  readonly shape: Shape;
  readonly maxSpread: number;
}

/** Among tickets of one size, a group is a run of neighbours. `near` is in level order. */
export function tightestRun(
  near: readonly Ticket[],
  length: number,
  search: GroupSearch,
): Ticket[] | undefined {
  let best: Ticket[] | undefined;
  for (let start = 0; start + length <= near.length; start++) {
    const spread = (near[start + length - 1] as Ticket).level - (near[start] as Ticket).level;
    if (spread > (best ? spreadOfRun(best) : search.maxSpread)) continue;
    const run = near.slice(start, start + length);
    if (!best || compareFor(search.anchor, run, best) < 0) best = run;
  }
  return best;
}

/** Among parties of several sizes, a group is picked from the narrowest range of levels that has a lineup. */
export function tightestMix(
  near: readonly Ticket[],
  lineups: Lineups,
  { anchor, shape, maxSpread }: GroupSearch,
): Ticket[] | undefined {
  const others = near.filter((ticket) => ticket !== anchor);
  const levels = [...new Set(near.map(({ level }) => level))];
  const window = new LevelWindow(others, shape);
  let best: { lineup: Lineup; tickets: Ticket[] } | undefined;
  let widest = maxSpread;
  let top = levels.indexOf(anchor.level);
  for (const lowest of levels.slice(0, top + 1)) {
    for (let highest; (highest = levels[top]) !== undefined && highest - lowest <= widest; top++) {
      window.moveTo(lowest, highest);
      const lineup = window.lineupFor(anchor, lineups);
      if (!lineup) continue;
      [best, widest] = [{ lineup, tickets: window.tickets() }, highest - lowest - 1];
      break;
    }
  }
  return best && cast(best.lineup, anchor, best.tickets);
}

/** The tickets within a range of levels that only moves up, counted by size. */
class LevelWindow {
  private readonly counts: number[];
  private headcount = 0;
  private start = 0;
  private end = 0;

  constructor(
    private readonly inLevelOrder: readonly Ticket[],
    private readonly shape: Shape,
  ) {
    this.counts = Array<number>(Math.max(0, ...inLevelOrder.map(sizeOf)) + 1).fill(0);
  }

  moveTo(lowest: number, highest: number): void {
    while ((this.inLevelOrder[this.end]?.level ?? Infinity) <= highest) this.count(this.end++, 1);
    while ((this.inLevelOrder[this.start]?.level ?? Infinity) < lowest) this.count(this.start++, -1);
  }

  lineupFor(anchor: Ticket, lineups: Lineups): Lineup | undefined {
    const isEnough = this.headcount + sizeOf(anchor) >= this.shape.sides * this.shape.sideSize;
    return isEnough ? lineups.find(sizeOf(anchor), this.counts, this.shape) : undefined;
  }

  tickets(): Ticket[] {
    return this.inLevelOrder.slice(this.start, this.end);
  }

  private count(index: number, step: number): void {
    const size = sizeOf(this.inLevelOrder[index] as Ticket);
    this.counts[size] = (this.counts[size] as number) + step;
    this.headcount += size * step;
  }
}

/** Gives each place of the lineup to a ticket of that size: compatriots first, then who has waited longer. */
function cast(lineup: Lineup, anchor: Ticket, candidates: Ticket[]): Ticket[] {
  const isForeign = ({ country }: Ticket): number => Number(country !== anchor.country);
  candidates.sort((one, other) => isForeign(one) - isForeign(other) || one.joinedAt - other.joinedAt);
  const bySize = Map.groupBy([anchor, ...candidates], sizeOf);
  return lineup.map((size) => bySize.get(size)?.shift() as Ticket);
}

function spreadOfRun(run: readonly Ticket[]): number {
  return (run.at(-1) as Ticket).level - (run[0] as Ticket).level;
}

/** Level first, then country, then who has waited longer. */
function compareFor(anchor: Ticket, one: readonly Ticket[], other: readonly Ticket[]): number {
  const foreigners = (group: readonly Ticket[]): number =>
    group.reduce((count, { country }) => count + Number(country !== anchor.country), 0);
  const lateness = (group: readonly Ticket[]): number =>
    group.reduce((sum, { joinedAt }) => sum + (joinedAt - anchor.joinedAt), 0);
  return (
    spreadOfRun(one) - spreadOfRun(other) ||
    foreigners(one) - foreigners(other) ||
    lateness(one) - lateness(other)
  );
}
