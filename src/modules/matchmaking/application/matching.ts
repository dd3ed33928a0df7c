import { Injectable } from '@nestjs/common';
import { type Decision, match } from '../domain/matcher.js';
import type { OpenCompetition } from '../domain/open-seats.js';
import { isDue, type MatchingRules } from '../domain/rules.js';
import type { Ticket } from '../domain/ticket.js';
import { WaitingRoom } from '../domain/waiting-room.js';
import { MatchmakingPolicy } from './policy.js';
import { type Bookmark, type Lobby, TicketStore } from './ports/lobby.js';
import { type Plan, Seating, ticketsOf } from './seating.js';

/** Small enough that a page holds neither the event loop nor the lobby for long. */
const PAGE_TICKETS = 2000;

interface PagePlan extends Plan {
  readonly next?: Bookmark;
}

/** The part of one queue that is on a page, in level order. */
interface Section {
  readonly queue: string;
  readonly tickets: readonly Ticket[];
  readonly rules: MatchingRules;
}

/** The tick: it looks at every waiting player, a page of neighbouring levels at a time. */
@Injectable()
export class Matching {
  constructor(
    private readonly tickets: TicketStore,
    private readonly seating: Seating,
    private readonly policy: MatchmakingPolicy,
  ) {}

  async isAnyoneWaiting(): Promise<boolean> {
    return (await this.tickets.countWaiting()) > 0;
  }

  async tick(): Promise<void> {
    const waitingCount = await this.tickets.countWaiting();
    let next: Bookmark | undefined = waitingCount > 0 ? { carriedIds: [] } : undefined;
    while (next) {
      const bookmark: Bookmark = next;
      ({ next } = await this.seating.round((lobby) => this.planPage(lobby, bookmark, waitingCount)));
    }
  }

  private async planPage(lobby: Lobby, bookmark: Bookmark, waitingCount: number): Promise<PagePlan> {
    const { now, queues, carried, tickets: page } = await lobby.findPage(bookmark, PAGE_TICKETS);
    const all = [...carried, ...page];
    const sections = [...Map.groupBy(all, ({ queue }) => queue)].map(([queue, tickets]) => ({
      queue,
      tickets,
      rules: this.policy.matchingRules(this.policy.rulesOf(queue, queues), waitingCount),
    }));
    const open = Map.groupBy(await findOpenTo(sections, lobby, now), ({ queue }) => queue);
    const decisions = sections.flatMap(({ queue, tickets, rules }) =>
      match(tickets, open.get(queue) ?? [], now, rules),
    );
    const plan = { room: new WaitingRoom(new Map(), all, now), queues, decisions };
    if (page.length < PAGE_TICKETS) return plan;
    return { ...plan, ...postponeEdge(decisions, page.slice(-(sections.at(-1) as Section).rules.size)) };
  }
}

async function findOpenTo(
  sections: readonly Section[],
  lobby: Lobby,
  now: number,
): Promise<OpenCompetition[]> {
  const giveLateSeats = sections.filter(({ rules }) => !rules.teams);
  const due = giveLateSeats.flatMap(({ tickets, rules }) =>
    tickets.filter(({ joinedAt }) => isDue(now - joinedAt, rules)),
  );
  const [first, last] = [due[0], due.at(-1)];
  if (!first || !last) return [];
  return lobby.findOpen(first, last, Math.max(...giveLateSeats.map(({ rules }) => rules.levelGap)), now);
}

/** The last tickets of a page have seen only their lower neighbours, so what involves them is decided again. */
function postponeEdge(
  decisions: readonly Decision[],
  edge: readonly Ticket[],
): Pick<PagePlan, 'decisions' | 'next'> {
  const atEdge = new Set(edge);
  const touchesEdge = ({ tickets }: Decision): boolean => tickets.some((ticket) => atEdge.has(ticket));
  const carried = new Set([...edge, ...ticketsOf(decisions.filter(touchesEdge))]);
  return {
    decisions: decisions.filter((decision) => !touchesEdge(decision)),
    next: { after: edge.at(-1), carriedIds: [...carried].map(({ playerId }) => playerId) },
  };
}
