import { AppError } from '../../../kernel/errors.js';
import type { Board } from './board.js';
import type { Command } from './command.js';
import type { Draft } from './draft.js';
import { type LastPlace, type League, type Seat, takeSeat, tierAfter } from './league.js';

export interface Newcomer {
  readonly board: Board;
  readonly playerId: string;
}

/** The command has changed nothing, and can be run again once it has been told these players' last places. */
export class LastPlacesNeeded extends AppError {
  constructor(readonly newcomers: readonly Newcomer[]) {
    super('unavailable', 'season_changing', 'The league is changing seasons. Try again shortly.');
  }
}

/** A command that may give a player their first entry of a league's season. */
export interface SeatingCommand<Result> extends Command<Result> {
  readonly seating: Seating;
}

/** Closed seasons are only in Postgres. They are read between two runs of a command, so that no batch waits for them. */
export class Seating {
  /** By the ranking of the season that the player is to be seated in. */
  private lastPlaces: Map<number, Map<string, LastPlace | null>> | undefined;

  learn({ board, playerId }: Newcomer, place: LastPlace | null): void {
    this.lastPlaces ??= new Map();
    this.lastPlaces.getOrInsertComputed(board.ranking, () => new Map()).set(playerId, place);
  }

  /** To be called before the command changes anything. */
  assertReady(draft: Draft, boards: readonly Board[], players: readonly { playerId: string }[]): void {
    const newcomers: Newcomer[] = [];
    for (const board of boards) {
      if (!board.league || board.season === 1) continue;
      const known = this.lastPlaces?.get(board.ranking);
      for (const { playerId } of players) {
        if (!draft.entry(board, playerId) && !known?.has(playerId)) newcomers.push({ board, playerId });
      }
    }
    if (newcomers.length > 0) throw new LastPlacesNeeded(newcomers);
  }

  seat(draft: Draft, { board, playerId }: Newcomer, league: League): Seat {
    const tier = tierAfter(this.lastPlaces?.get(board.ranking)?.get(playerId) ?? null, league);
    const { seat, filling } = takeSeat(league, draft.board(board.name).filling ?? {}, tier);
    draft.putCounters(board.name, { filling });
    return seat;
  }
}
