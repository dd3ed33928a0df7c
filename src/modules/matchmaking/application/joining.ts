import { Injectable } from '@nestjs/common';
import { Activity } from '../../../kernel/activity.js';
import { Batcher } from '../../../kernel/batcher.js';
import { assertActsAs, type Caller } from '../../../kernel/caller.js';
import { Clock } from '../../../kernel/clock.js';
import { PlayerStatuses } from '../../../kernel/player-statuses.js';
import { statusOf, type TicketStatus, waitingOn } from '../domain/entrant.js';
import { alreadySeated, queueNotFound } from '../domain/errors.js';
import { matchFullGroups } from '../domain/matcher.js';
import { DEFAULT_QUEUE } from '../domain/queue.js';
import { RatingBook } from '../domain/rating-book.js';
import { NEWCOMER, type Profile, type Ticket } from '../domain/ticket.js';
import { type Arrival, WaitingRoom } from '../domain/waiting-room.js';
import { MatchmakingPolicy } from './policy.js';
import type { Joiner, JoinersView, Lobby } from './ports/lobby.js';
import { PlayerDirectory } from './ports/surroundings.js';
import { resultOrRefusal } from './refusals.js';
import { type Plan, Seating } from './seating.js';

export type JoinResult = Extract<TicketStatus, { state: 'waiting' | 'seated' }>;

interface Join extends Pick<Arrival, 'playerId' | 'queue' | 'party' | 'joinedAt'> {
  readonly kind: 'join';
  readonly isFromPlayer: boolean;
  /** Looked up while the request waits for its batch. Never rejects. */
  readonly profile: Promise<Profile | Error>;
}

type Request = Join | { readonly kind: 'cancel'; readonly playerId: string };

/** The ticket that a join got, or nothing for a cancellation. */
type Outcome = Ticket | undefined | Error;

/**
 * Every join is checked against its equals, and the first few of a batch against other levels and countries too.
 * That bounds the work of a rush, in which the next tick finds the looser groups.
 */
const WIDE_SEARCHES_PER_BATCH = 4;

/** Joins and cancellations share one batcher, so that they take effect in the order in which they arrived. */
@Injectable()
export class Joining {
  private readonly requests = new Batcher<Request, JoinResult | undefined>({
    name: 'joins',
    halvesCrowds: true,
    run: (requests, { handOver }) => this.runAll(requests, handOver),
  });

  constructor(
    private readonly players: PlayerDirectory,
    private readonly statuses: PlayerStatuses,
    private readonly seating: Seating,
    private readonly policy: MatchmakingPolicy,
    private readonly activity: Activity,
    private readonly clock: Clock,
  ) {}

  join(
    caller: Caller,
    playerId: string,
    queue = DEFAULT_QUEUE,
    party?: Arrival['party'],
  ): Promise<JoinResult> {
    assertActsAs(caller, playerId);
    this.statuses.assertMayWrite(playerId);
    const profile = this.players.profileOf(playerId).then(
      (found) => found ?? NEWCOMER,
      (error: Error) => error,
    );
    const [joinedAt, isFromPlayer] = [this.clock.now(), caller.role === 'player'];
    const join: Join = { kind: 'join', playerId, queue, party, joinedAt, isFromPlayer, profile };
    return this.requests.submit(join) as Promise<JoinResult>;
  }

  cancel(caller: Caller, playerId: string): Promise<void> {
    assertActsAs(caller, playerId);
    this.statuses.assertMayWrite(playerId);
    return this.withdraw(playerId);
  }

  /** Cancels without asking who may. */
  async withdraw(playerId: string): Promise<void> {
    await this.requests.submit({ kind: 'cancel', playerId });
  }

  private async runAll(
    requests: Request[],
    handOver: () => void,
  ): Promise<(JoinResult | undefined | Error)[]> {
    const profiles = new Map<Join, Profile | Error>();
    for (const request of requests) if (request.kind === 'join') profiles.set(request, await request.profile);
    const plan = await this.seating.round((lobby) => this.plan(requests, profiles, lobby), handOver);
    this.activity.count('joins', plan.room.admittedCount);
    const toldOfSeat = new Set<string>();
    return plan.outcomes.map((outcome, index) => {
      if (!outcome || outcome instanceof Error) return outcome;
      const { playerId } = requests[index] as Request;
      const result = this.resultOf(playerId, outcome, plan);
      if (toldOfSeat.has(playerId)) return alreadySeated();
      if (result.state === 'seated') toldOfSeat.add(playerId);
      return result;
    });
  }

  private async plan(
    requests: readonly Request[],
    profiles: ReadonlyMap<Join, Profile | Error>,
    lobby: Lobby,
  ): Promise<Plan & { outcomes: Outcome[] }> {
    const leaverIds = requests.filter(({ kind }) => kind === 'cancel').map(({ playerId }) => playerId);
    const view = await lobby.findAround(joinersOf(profiles), leaverIds, WIDE_SEARCHES_PER_BATCH);
    const [room, ratings] = [
      new WaitingRoom(view.entrants, view.tickets, view.now),
      new RatingBook(view.ratings),
    ];
    const outcomes = requests.map((request): Outcome => {
      if (request.kind === 'cancel') return resultOrRefusal(() => void room.cancel(request.playerId));
      const profile = profiles.get(request) as Profile | Error;
      return profile instanceof Error
        ? profile
        : resultOrRefusal(() => this.admit(request, profile, room, view, ratings));
    });
    const decisions = [...Map.groupBy(room.tickets(), ({ queue }) => queue)].flatMap(([queue, tickets]) =>
      matchFullGroups(
        tickets,
        view.now,
        this.policy.matchingRules(this.policy.rulesOf(queue, view.queues), 0),
      ),
    );
    return { room, queues: view.queues, decisions, outcomes };
  }

  private admit(
    join: Join,
    profile: Profile,
    room: WaitingRoom,
    { queues }: JoinersView,
    ratings: RatingBook,
  ): Ticket {
    const { playerId, queue, party, joinedAt } = join;
    if (join.isFromPlayer && queue !== DEFAULT_QUEUE && !queues.has(queue)) throw queueNotFound(queue);
    const rules = this.policy.rulesOf(queue, queues);
    const strength = rules.isRated ? ratings.of(join).mu : profile.level;
    return room.join({ playerId, queue, party, joinedAt, country: profile.country, strength }, rules);
  }

  private resultOf(playerId: string, ticket: Ticket, { room, queues }: Plan): JoinResult {
    const { waitLimitMs } = this.policy.rulesOf(ticket.queue, queues);
    const entrant = room.changed.get(playerId);
    const status = entrant && statusOf(entrant, waitLimitMs, room.now);
    return status?.state === 'seated' ? status : waitingOn(ticket, waitLimitMs);
  }
}

function joinersOf(profiles: ReadonlyMap<Join, Profile | Error>): Joiner[] {
  return [...profiles].flatMap(([{ playerId, queue, party }, profile]) =>
    profile instanceof Error ? [] : { playerId, queue, partyKey: party?.key, ...profile },
  );
}
