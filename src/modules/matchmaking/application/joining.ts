import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../kernel/batcher.js';
import { assertActsAs, type Caller, playerBanned } from '../../../kernel/caller.js';
import { Clock } from '../../../kernel/clock.js';
import type { AppError } from '../../../kernel/errors.js';
import type { Competition } from '../domain/competition.js';
import { matchFullGroups } from '../domain/matcher.js';
import { alreadySeated } from '../domain/errors.js';
import { DEFAULT_QUEUE, NEWCOMER, type Ticket } from '../domain/ticket.js';
import { MatchmakingPolicy } from './policy.js';
import { type Lobby, PlayerDirectory, TicketStore } from './ports.js';
import { type Plan, Seating } from './seating.js';

export type JoinResult =
  | { readonly status: 'seated'; readonly competition: Competition }
  | { readonly status: 'waiting'; readonly queue: string; readonly deadline: number };

interface Admission extends Plan {
  /** Each player's ticket, new or old, or that they had a seat already. */
  readonly entries: Map<string, Ticket | 'seated'>;
}

/**
 * Every join is checked against its equals, and the first few of a batch against other levels and countries too.
 * That bounds the work of a rush, in which the next tick finds the looser groups.
 */
const WIDE_SEARCHES_PER_BATCH = 4;

@Injectable()
export class Joining {
  private readonly joins = new Batcher<Ticket, JoinResult>({
    name: 'joins',
    run: (requests, { handOver }) => this.joinAll(requests, handOver),
  });
  private readonly cancellations = new Batcher<string, void>({
    name: 'cancellations',
    run: (playerIds) => this.cancelAll(playerIds),
  });

  constructor(
    private readonly players: PlayerDirectory,
    private readonly tickets: TicketStore,
    private readonly seating: Seating,
    private readonly policy: MatchmakingPolicy,
    private readonly clock: Clock,
  ) {}

  async join(caller: Caller, playerId: string, queue: string = DEFAULT_QUEUE): Promise<JoinResult> {
    assertActsAs(caller, playerId);
    const joinedAt = this.clock.now();
    // Before the batch, so that the lobby is not left idle while Redis answers.
    const player = await this.players.find(playerId);
    if (player?.isBanned) throw playerBanned(playerId);
    const { level, country } = player ?? NEWCOMER;
    return this.joins.submit({ playerId, queue, level, country, joinedAt });
  }

  cancel(caller: Caller, playerId: string): Promise<void> {
    assertActsAs(caller, playerId);
    return this.cancellations.submit(playerId);
  }

  private async joinAll(requests: Ticket[], handOver: () => void): Promise<(JoinResult | AppError)[]> {
    const tickets = new Map<string, Ticket>();
    for (const ticket of requests) if (!tickets.has(ticket.playerId)) tickets.set(ticket.playerId, ticket);
    const { entries, seated } = await this.seating.round(
      (lobby) => this.admit([...tickets.values()], lobby),
      handOver,
    );
    const seats = new Map(
      seated.flatMap((competition) => competition.playerIds.map((id) => [id, competition])),
    );

    return requests.map(({ playerId }) => {
      const entry = entries.get(playerId) as Ticket | 'seated';
      if (entry === 'seated') return alreadySeated();
      const competition = seats.get(playerId);
      if (!competition) return this.waitingWith(entry);
      entries.set(playerId, 'seated');
      return { status: 'seated', competition };
    });
  }

  private async admit(arrivals: readonly Ticket[], lobby: Lobby): Promise<Admission> {
    // The wait counts from the request's arrival, restated in the clock that all nodes share.
    const clockOffset = lobby.now - this.clock.now();
    const tickets = arrivals.map((ticket) => ({ ...ticket, joinedAt: ticket.joinedAt + clockOffset }));
    const [held, company] = await Promise.all([
      lobby.enter(tickets),
      lobby.findCompany(tickets, tickets.slice(0, WIDE_SEARCHES_PER_BATCH), this.policy.size - 1),
    ]);
    const entries = new Map(tickets.map((ticket) => [ticket.playerId, held.get(ticket.playerId) ?? ticket]));
    const waiting = [...company, ...entries.values()].filter((entry) => entry !== 'seated');
    return { entries, decisions: matchFullGroups(waiting, lobby.now, this.policy.rulesFor(0)) };
  }

  private waitingWith({ queue, joinedAt }: Ticket): JoinResult {
    return { status: 'waiting', queue, deadline: joinedAt + this.policy.waitLimitMs };
  }

  private async cancelAll(playerIds: string[]): Promise<(void | AppError)[]> {
    const seated = await this.tickets.withLobby((lobby) => lobby.withdraw(playerIds));
    return playerIds.map((playerId) => (seated.has(playerId) ? alreadySeated() : undefined));
  }
}
