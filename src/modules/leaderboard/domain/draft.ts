import type { AuditRecord } from '../../../kernel/audit.js';
import type { NewEvent } from '../../../kernel/event.js';
import type { IdempotencyRecord } from '../../../kernel/idempotency.js';
import { NO_CHANGE, type Position } from '../../../kernel/journal.js';
import type { NewTask } from '../../../kernel/task.js';
import {
  type Board,
  type BoardCounters,
  GLOBAL_BOARD,
  isSeasonOver,
  type NextReset,
  seasonEndOf,
} from './board.js';
import type { Entry, Standing } from './entry.js';
import { boardNotFound, playerNotFound } from './errors.js';
import { type Change, entryChange } from './journal.js';
import type { Lookup } from './queries.js';
import { stampOf } from './stamp.js';

/** What was read for a batch, at one position of the journal. */
export interface Facts {
  readonly position: Position;
  readonly lookups: readonly (Lookup | undefined)[];
  readonly idempotencyRecords: Map<string, IdempotencyRecord<unknown>>;
  /** Counted only if a command needed it. */
  readonly boardCount: number;
}

/** The state as a batch changes it. Commands read and write here, and the changes become journal rows. */
export class Draft {
  readonly changes: Change[] = [];
  readonly newRecords: IdempotencyRecord<unknown>[] = [];
  readonly events: NewEvent[] = [];
  readonly audit: AuditRecord[] = [];
  readonly tasks: NewTask[] = [];
  boardCount: number;
  /** Answers that get their rank once the batch is committed, by board. */
  readonly unranked = new Map<string, Standing[]>();
  private readonly boards = new Map<string, Board>();
  /** By board: where in `changes` its counters are. */
  private readonly counterChanges = new Map<string, number>();
  private readonly read = new Map<number, Lookup>();
  private readonly written = new Map<number, Map<string, Entry | null>>();

  constructor(
    private readonly facts: Facts,
    readonly nowMs: number,
    readonly nextReset: NextReset,
  ) {
    this.boardCount = facts.boardCount;
    for (const lookup of facts.lookups) {
      if (!lookup) continue;
      this.boards.set(lookup.board.name, lookup.board);
      this.read.set(lookup.board.ranking, lookup);
    }
  }

  get base(): Position {
    return this.facts.position;
  }

  /** The number of the next change, which no other change will ever have. */
  get nextSeq(): number {
    return this.facts.position.seq + this.changes.length + 1;
  }

  get nextStamp(): string {
    return stampOf(this.nextSeq);
  }

  findBoard(name: string): Board | undefined {
    return this.boards.get(name);
  }

  board(name: string): Board {
    const board = this.findBoard(name);
    if (!board) throw boardNotFound(name);
    return board;
  }

  /** The boards that were read. */
  boardNames(): string[] {
    return [...this.boards.keys()];
  }

  hadEntries(board: Board): boolean {
    return this.read.get(board.ranking)?.hasEntries ?? false;
  }

  putBoard(board: Board): Board {
    this.boards.set(board.name, board);
    this.changes.push(['board', `${board.ranking}`, board.name, JSON.stringify(board)]);
    return board;
  }

  /** However often they change, a batch writes a board's counters once. Definitions change in an earlier phase. */
  putCounters(name: string, counters: BoardCounters): void {
    const board = { ...this.board(name), ...counters };
    this.boards.set(name, board);
    const index = this.counterChanges.getOrInsertComputed(name, () => this.changes.length);
    this.changes[index] = ['board', `${board.ranking}`, name, JSON.stringify(board), 'counters'];
  }

  deleteBoard(board: Board): void {
    this.boardCount--;
    this.boards.delete(board.name);
    this.changes.push(['board-deleted', `${board.ranking}`, board.name, JSON.stringify(board)]);
  }

  /** The first step of every batch, so that nothing is ever written to a season late. */
  closeOverdueSeasons(): void {
    for (const board of this.boards.values()) {
      if (isSeasonOver(board, this.nowMs)) this.closeSeason(board, Number(board.seasonEndsAt));
    }
  }

  /** The next season ends at the first reset from now, so periods missed meanwhile leave no empty seasons. */
  closeSeason(board: Board, closedAt: number): Board {
    this.changes.push([
      'season-closed',
      `${board.ranking}`,
      board.name,
      JSON.stringify(board),
      `${closedAt}`,
    ]);
    const seasonEndsAt = seasonEndOf(board, this.nowMs, this.nextReset);
    return this.putBoard({
      ...board,
      ranking: this.nextSeq,
      season: board.season + 1,
      seasonStartedAt: closedAt,
      seasonEndsAt,
      filling: undefined,
    });
  }

  entry(board: Board, playerId: string): Entry | undefined {
    const written = this.written.get(board.ranking)?.get(playerId);
    return written === undefined
      ? this.read.get(board.ranking)?.standings.get(playerId)?.entry
      : (written ?? undefined);
  }

  findProfile(playerId: string): Entry | undefined {
    return this.entry(this.board(GLOBAL_BOARD), playerId);
  }

  profile(playerId: string): Entry {
    const profile = this.findProfile(playerId);
    if (!profile) throw playerNotFound(playerId);
    return profile;
  }

  rankBeforeBatch(board: Board, playerId: string): number | null {
    return this.read.get(board.ranking)?.standings.get(playerId)?.rank ?? null;
  }

  putEntry(board: Board, entry: Entry): Entry {
    this.writtenTo(board).set(entry.playerId, entry);
    this.changes.push(entryChange(board, entry));
    return entry;
  }

  removeEntry(board: Board, playerId: string): void {
    this.writtenTo(board).set(playerId, null);
    this.changes.push(['removal', `${board.ranking}`, playerId]);
  }

  /** Tells every node that the names and bans in its cached pages of closed seasons may be out of date. */
  noteProfileChange(): void {
    this.putCounters(GLOBAL_BOARD, { profilesVersion: this.nextSeq });
  }

  standingOf(boardName: string, entry: Entry): Standing {
    const standing = { entry, rank: null, countryRank: null };
    this.unranked.getOrInsertComputed(boardName, () => []).push(standing);
    return standing;
  }

  recall<Outcome>(key: string): IdempotencyRecord<Outcome> | undefined {
    return this.facts.idempotencyRecords.get(key) as IdempotencyRecord<Outcome> | undefined;
  }

  /** Events, audit records, tasks and keys commit with a journal row, so a batch that has any needs a change. */
  moveHead(): void {
    if (this.changes.length === 0) this.changes.push(NO_CHANGE);
  }

  remember(record: IdempotencyRecord<unknown>): void {
    this.moveHead();
    this.facts.idempotencyRecords.set(record.key, record);
    this.newRecords.push(record);
  }

  private writtenTo(board: Board): Map<string, Entry | null> {
    return this.written.getOrInsertComputed(board.ranking, () => new Map<string, Entry | null>());
  }
}
