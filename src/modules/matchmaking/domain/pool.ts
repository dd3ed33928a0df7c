import { Line } from './line.js';
import { Lineups, type Shape } from './lineup.js';
import type { MatchingRules } from './rules.js';
import { sizeOf, type Ticket } from './ticket.js';

/** The tickets that may meet: those of one queue and one bracket. */
export class Pool {
  readonly everyone: Line;
  /** The parties that are a whole team by themselves. */
  private readonly fullParties: Line;
  private readonly countries = new Map<string, Line>();

  constructor(
    private readonly oldestFirst: readonly Ticket[],
    private readonly rules: MatchingRules,
  ) {
    const inLevelOrder = oldestFirst.toSorted(byLevelThenCountry);
    const lineups = new Lineups();
    const { sides, sideSize } = this.shapeOf(rules.size);
    const isFullParty = (ticket: Ticket): boolean => sides > 1 && sideSize > 1 && sizeOf(ticket) === sideSize;
    this.everyone = new Line(inLevelOrder, lineups);
    this.fullParties = new Line(inLevelOrder.filter(isFullParty), lineups);
    for (const [country, tickets] of Map.groupBy(inLevelOrder, (ticket) => ticket.country)) {
      this.countries.set(country, new Line(tickets, lineups));
    }
  }

  /** Oldest first, passing over those who are taken meanwhile. */
  *waiting(): Generator<Ticket> {
    for (const ticket of this.oldestFirst) if (this.everyone.has(ticket)) yield ticket;
  }

  shapeOf(headcount: number): Shape {
    const sides = this.rules.teams ?? 1;
    return { sides, sideSize: headcount / sides };
  }

  compatriotsOf({ country }: Ticket): Line {
    return this.countries.get(country) as Line;
  }

  /** For a full party, the closest group within the gap that has only full parties. */
  likePartiesOf(anchor: Ticket): Ticket[] | undefined {
    if (!this.fullParties.has(anchor)) return undefined;
    const { size, levelGap } = this.rules;
    return this.fullParties.tightestGroup({ anchor, shape: this.shapeOf(size), maxSpread: levelGap });
  }

  /** A full party is kept for its like while they are waiting. */
  readonly mayMeetStrangers = (ticket: Ticket): boolean => !this.likePartiesOf(ticket);

  take(tickets: readonly Ticket[]): void {
    for (const ticket of tickets) {
      for (const line of [this.everyone, this.fullParties, this.compatriotsOf(ticket)]) line.remove(ticket);
    }
  }
}

function byLevelThenCountry(one: Ticket, other: Ticket): number {
  return one.level - other.level || Number(one.country > other.country) - Number(one.country < other.country);
}
