import { GLOBAL_BOARD } from './board.js';
import type { Draft } from './draft.js';
import type { Detail, LookupQuery } from './queries.js';

/**
 * The commands of a batch are concurrent, so any order is valid. This one lets board commands see a board's size
 * as it was read, and leaves every entry that is answered with in place to be ranked.
 */
export const PHASES = { boards: 0, removals: 1, entries: 2 } as const;

/** A bulk call takes turns with other writers at this size. Stored idempotency keys depend on it. */
export const BULK_CHUNK = 500;

/** A change that a caller asks for. */
export interface Command<Result = unknown> {
  readonly phase: number;
  /** About how many entries it touches. */
  readonly weight: number;
  declare(needs: Needs): void;
  /** To refuse, throws an AppError before it has changed anything. */
  decide(draft: Draft): Result;
}

const DETAIL_ORDER: readonly Detail[] = ['entry', 'rank', 'full'];

/** What must be read before a batch can be decided. */
export class Needs {
  readonly idempotencyKeys: string[] = [];
  needsBoardCount = false;
  private readonly boards = new Map<string, { playerIds: Set<string>; detail: Detail }>();

  static of(commands: readonly Command[]): Needs {
    const needs = new Needs();
    for (const command of commands) command.declare(needs);
    return needs;
  }

  /** Whether anything must be counted. Entries can be read while other batches are in flight, but counts cannot. */
  get needsCounts(): boolean {
    return this.needsBoardCount || [...this.boards.values()].some(({ detail }) => detail === 'full');
  }

  /** Returns the set of players to read there, to add to. */
  board(name: string, detail: Detail = 'entry'): Set<string> {
    const need = this.boards.getOrInsertComputed(name, () => ({ playerIds: new Set<string>(), detail }));
    if (DETAIL_ORDER.indexOf(detail) > DETAIL_ORDER.indexOf(need.detail)) need.detail = detail;
    return need.playerIds;
  }

  profile(playerId: string): void {
    this.board(GLOBAL_BOARD).add(playerId);
  }

  queries(): LookupQuery[] {
    return Array.from(this.boards, ([board, { playerIds, detail }]) => ({
      board,
      playerIds: [...playerIds],
      detail,
    }));
  }
}
