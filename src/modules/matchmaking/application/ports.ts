import type { AppError } from '../../../kernel/errors.js';
import type { Idempotency } from '../../../kernel/idempotency.js';
import type { Competition } from '../domain/competition.js';
import type { Decision } from '../domain/matcher.js';
import type { OpenCompetition } from '../domain/open-seats.js';
import type { Snapshot } from '../domain/snapshot.js';
import type { Profile, Ticket } from '../domain/ticket.js';
import type { Overview } from './overview.js';

export type Player = Profile & { readonly isBanned: boolean };

export abstract class PlayerDirectory {
  abstract find(id: string): Promise<Player | undefined>;
  /** Ids with no profile are absent. */
  abstract findMany(ids: readonly string[]): Promise<ReadonlyMap<string, Player>>;
}

export interface NewCompetition {
  readonly id: string;
  readonly capacity: number;
  readonly endsAt: number;
  readonly tickets: readonly Ticket[];
}

export interface LateSeats {
  readonly competitionId: string;
  readonly tickets: readonly Ticket[];
}

/** The waiting players, held by one caller at a time. Calls run in the order made, and are all kept or all undone. */
export interface Lobby {
  /** By the store's clock, which all nodes share. */
  readonly now: number;
  /** Issues these tickets, one per player. Gives what stood in the way of the others: a ticket or a seat. */
  enter(tickets: readonly Ticket[]): Promise<Map<string, Ticket | 'seated'>>;
  /** Takes back these players' tickets, and gives those of them who are in a running competition. */
  withdraw(playerIds: readonly string[]): Promise<Set<string>>;
  /** Other waiting players: up to `count` equals of each of `alike`, and as many on each side of each of `near`. */
  findCompany(alike: readonly Ticket[], near: readonly Ticket[], count: number): Promise<Ticket[]>;
  /** The tickets of `playerIds`, and then `limit` that follow `after` in order of queue and level. */
  findPage(
    playerIds: readonly string[],
    after: Ticket | undefined,
    limit: number,
  ): Promise<[Ticket[], Ticket[]]>;
  /** The open competitions that started after `since`, from `reach` levels below `first` up to as far above `last`. */
  findOpen(first: Ticket, last: Ticket, reach: number, since: number): Promise<OpenCompetition[]>;
  /** Exchanges tickets for seats, and announces the new competitions in the event feed. Call it last. */
  seat(started: readonly NewCompetition[], late: readonly LateSeats[]): Promise<Competition[]>;
}

export abstract class TicketStore {
  abstract withLobby<T>(work: (lobby: Lobby) => Promise<T>): Promise<T>;
  abstract countWaiting(): Promise<number>;
}

export interface Score {
  readonly playerId: string;
  readonly amount: number;
  readonly idempotency?: Idempotency | undefined;
}

export interface ScoreResults {
  /** One per score: why it was refused, or nothing if it is counted. */
  readonly refusals: (AppError | undefined)[];
  readonly changed: Competition[];
}

export abstract class CompetitionStore {
  abstract findByIds(ids: readonly string[]): Promise<Map<string, Competition>>;
  abstract findVersions(ids: readonly string[]): Promise<[id: string, version: number][]>;
  /** Each player's latest competition. */
  abstract findByPlayers(playerIds: readonly string[]): Promise<Map<string, Competition>>;
  abstract addScores(scores: readonly Score[]): Promise<ScoreResults>;
  abstract findOverdueIds(limit: number): Promise<string[]>;
  /** Finishes those whose time is up, with their events. Gives the ones that this call finished. */
  abstract finish(ids: readonly string[]): Promise<Competition[]>;
}

export abstract class OverviewSource {
  abstract read(): Promise<Overview>;
}

export interface Copy {
  readonly snapshot: Snapshot;
  /** The players to be found by from now on. */
  readonly playerIds: readonly string[];
}

/** Copies that may be missing or old. It never fails, and never replaces a copy with an earlier version. */
export abstract class StandingsCache {
  abstract findByIds(ids: readonly string[]): Promise<(Snapshot | undefined)[]>;
  abstract findByPlayers(playerIds: readonly string[]): Promise<(Snapshot | undefined)[]>;
  abstract keep(copies: readonly Copy[]): Promise<void>;
}

export interface Change {
  readonly competitionIds: readonly string[];
  readonly seatedPlayerIds: readonly string[];
}

/** Tells every node of changes, quickly but not surely. */
export abstract class ChangeNotices {
  abstract send(change: Change): void;
  abstract listen(hear: (change: Change) => void): void;
}

export abstract class MatchmakingMeter {
  abstract started(levelSpread: number): void;
  abstract waited(waitMs: number, outcome: Decision['kind']): void;
}
