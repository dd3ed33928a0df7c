import { MatchmakingSettings } from '../../src/modules/matchmaking/adapters/matchmaking-settings.js';
import { type Decision, match, matchFullGroups } from '../../src/modules/matchmaking/domain/matcher.js';
import type { OpenCompetition } from '../../src/modules/matchmaking/domain/open-seats.js';
import { rangeOf, type Ticket } from '../../src/modules/matchmaking/domain/ticket.js';

export interface Group {
  readonly startedAt: number;
  readonly seats: { ticket: Ticket; waitMs: number }[];
}

/** Seats every arrival, on a simulated clock. */
export type Strategy = (arrivals: readonly Ticket[]) => Group[];

/** The service's defaults, unless the environment says otherwise. */
export const POLICY = new MatchmakingSettings();
export const SETTINGS = POLICY.defaults;

/** The real matcher, called as the service calls it: on each join and on each tick. */
export function rostrum(lateJoinMs: number): Strategy {
  return (arrivals) => {
    const groups: Group[] = [];
    const waiting = new Set<Ticket>();
    const { tickMs } = POLICY;
    let next = 0;

    function apply(decisions: Decision[], now: number): void {
      for (const decision of decisions) {
        const { seats } = groupOf(decision.tickets, now);
        if (decision.kind === 'start') groups.push({ startedAt: now, seats });
        if (decision.kind === 'late') groups[Number(decision.competitionId)]?.seats.push(...seats);
        for (const ticket of decision.tickets) waiting.delete(ticket);
      }
    }

    for (let now = 0; next < arrivals.length || waiting.size > 0; now += tickMs) {
      for (let ticket; (ticket = arrivals[next]) && ticket.joinedAt <= now; next++) {
        waiting.add(ticket);
        apply(
          matchFullGroups([...waiting], ticket.joinedAt, POLICY.matchingRules(SETTINGS, 0)),
          ticket.joinedAt,
        );
      }
      apply(
        match(
          [...waiting],
          openSince(groups, now - lateJoinMs),
          now,
          POLICY.matchingRules(SETTINGS, waiting.size),
        ),
        now,
      );
    }
    return groups;
  };
}

/** Each bracket fills one group at a time, which starts when it is full or its first player has waited the limit. */
export function fixedBrackets(levelsPerBracket: number): Strategy {
  return (arrivals) =>
    [...Map.groupBy(arrivals, ({ level }) => Math.ceil(level / levelsPerBracket)).values()].flatMap(
      firstCome,
    );
}

export const firstCome: Strategy = (arrivals) => {
  const groups: Group[] = [];
  for (let first = 0; first < arrivals.length;) {
    const deadline = (arrivals[first] as Ticket).joinedAt + SETTINGS.waitLimitMs;
    const tickets = arrivals
      .slice(first, first + SETTINGS.size)
      .filter(({ joinedAt }) => joinedAt <= deadline);
    groups.push(groupOf(tickets, tickets[SETTINGS.size - 1]?.joinedAt ?? deadline));
    first += tickets.length;
  }
  return groups;
};

function groupOf(tickets: readonly Ticket[], startedAt: number): Group {
  return { startedAt, seats: tickets.map((ticket) => ({ ticket, waitMs: startedAt - ticket.joinedAt })) };
}

function openSince(groups: readonly Group[], since: number): OpenCompetition[] {
  const first = groups.findLastIndex(({ startedAt }) => startedAt <= since) + 1;
  return groups.slice(first).flatMap(({ seats }, offset) => {
    const freeSeats = SETTINGS.size - seats.length;
    if (freeSeats === 0) return [];
    const tickets = seats.map(({ ticket }) => ticket);
    return {
      id: String(first + offset),
      queue: (tickets[0] as Ticket).queue,
      freeSeats,
      ...rangeOf(tickets),
    };
  });
}
