import { Injectable } from '@nestjs/common';
import { Clock } from '../../../kernel/clock.js';
import { PlayerStatuses } from '../../../kernel/player-statuses.js';
import { randomId } from '../../../kernel/random-id.js';
import { type Competition, startCompetition } from '../domain/competition.js';
import type { Decision } from '../domain/matcher.js';
import type { DefinedQueues } from '../domain/queue.js';
import { playersOf, rangeOf, sizeOf, spreadOf, type Ticket } from '../domain/ticket.js';
import type { WaitingRoom } from '../domain/waiting-room.js';
import { MatchmakingPolicy } from './policy.js';
import { type Lobby, type NewCompetition, TicketStore } from './ports/lobby.js';
import { MatchmakingMeter } from './ports/surroundings.js';
import { Publisher } from './publisher.js';

export interface Plan {
  readonly room: WaitingRoom;
  readonly queues: DefinedQueues;
  readonly decisions: readonly Decision[];
}

/** Carries out the matcher's decisions, for joins and ticks alike. */
@Injectable()
export class Seating {
  constructor(
    private readonly tickets: TicketStore,
    private readonly publisher: Publisher,
    private readonly statuses: PlayerStatuses,
    private readonly meter: MatchmakingMeter,
    private readonly policy: MatchmakingPolicy,
    private readonly clock: Clock,
  ) {}

  /** `decide` and its decisions share one hold on the lobby, so no ticket can leave or be seated in between. */
  async round<P extends Plan>(decide: (lobby: Lobby) => Promise<P>, onCommit?: () => void): Promise<P> {
    const writtenAt = this.clock.now();
    const { plan, seated } = await this.tickets.withLobby(async (lobby) => {
      const proposed = await decide(lobby);
      const plan = { ...proposed, decisions: this.withoutBanned(proposed) };
      return { plan, seated: await this.carryOut(plan, lobby) };
    });
    onCommit?.();
    this.measure(plan);
    const lapsed = [...plan.room.changed.values()].filter(({ lapsedAt }) => lapsedAt !== null);
    await this.publisher.publishSeats(
      seated,
      lapsed.map(({ playerId }) => playerId),
      writtenAt,
    );
    return plan;
  }

  /** A ban cancels the player's ticket, but the matcher may get there first. The others then go on waiting. */
  private withoutBanned({ decisions, room }: Plan): Decision[] {
    return decisions.filter(({ tickets }) => {
      const bannedIds = tickets.flatMap(playersOf).filter((id) => this.statuses.isBanned(id));
      for (const playerId of bannedIds) room.cancel(playerId);
      return bannedIds.length === 0;
    });
  }

  private async carryOut(plan: Plan, lobby: Lobby): Promise<Competition[]> {
    const { room, decisions } = plan;
    const joined = await this.seatLate(plan, lobby);
    const started = decisions
      .filter(({ kind }) => kind === 'start')
      .map(({ tickets }) => this.start(tickets, plan));
    for (const ticket of ticketsOf(decisions.filter(({ kind }) => kind === 'lapse'))) room.lapse(ticket);
    lobby.save([...room.changed.values()], started, room.now);
    return [...joined, ...started.map(({ competition }) => competition)];
  }

  private async seatLate({ room, decisions }: Plan, lobby: Lobby): Promise<Competition[]> {
    const late = Map.groupBy(
      decisions.filter((decision) => decision.kind === 'late'),
      ({ competitionId }) => competitionId,
    );
    if (late.size === 0) return [];
    const seats = [...late].map(([competitionId, group]) => ({ competitionId, tickets: ticketsOf(group) }));
    const joined = await lobby.addLateSeats(seats, room.now);
    for (const competition of joined) {
      for (const ticket of ticketsOf(late.get(competition.id) ?? [])) room.seat(ticket, competition);
    }
    return joined;
  }

  /** Teams give no late seats, so such a competition is full as it starts. */
  private start(tickets: readonly Ticket[], { room, queues }: Plan): NewCompetition {
    const { queue } = tickets[0] as Ticket;
    const { durationMs, teams, size } = this.policy.rulesOf(queue, queues);
    const competition = startCompetition(randomId(), tickets, queues.get(queue), room.now + durationMs);
    for (const ticket of tickets) room.seat(ticket, competition);
    return { competition, tickets, capacity: teams ? competition.playerIds.length : size };
  }

  private measure({ decisions, room }: Plan): void {
    for (const { kind, tickets } of decisions) {
      if (kind === 'start') this.meter.started(spreadOf(rangeOf(tickets)));
      for (const ticket of tickets.filter(({ playerId }) => room.changed.has(playerId))) {
        for (let left = sizeOf(ticket); left > 0; left--) this.meter.waited(room.now - ticket.joinedAt, kind);
      }
    }
  }
}

export function ticketsOf(decisions: readonly Decision[]): Ticket[] {
  return decisions.flatMap(({ tickets }) => tickets);
}
