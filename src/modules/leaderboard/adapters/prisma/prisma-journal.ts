import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../../kernel/batcher.js';
import type { IdempotencyRecord } from '../../../../kernel/idempotency.js';
import type { Commit, JournalRow, Position } from '../../../../kernel/journal.js';
import { PostgresJournal } from '../../../../platform/journal/postgres-journal.js';
import { append, markOf } from '../../../../platform/journal/statements.js';
import { findIdempotencyRecords } from '../../../../platform/postgres/idempotency-keys.js';
import { retryKeyClashes } from '../../../../platform/postgres/key-clash.js';
import { KeyedPostgres } from '../../../../platform/postgres/keyed-postgres.js';
import { Postgres } from '../../../../platform/postgres/postgres.js';
import { Journal, type JournalLag, type LockedJournal } from '../../application/ports.js';
import { countBoards, readBoardsOf } from './current-boards.js';
import { foldNext } from './fold.js';

/** The shared journal, with what the leaderboard adds: its idempotency keys, and folding into its tables. */
@Injectable()
export class PrismaJournal implements Journal {
  private readonly folds = new Batcher<void, void>({
    name: 'waits for the write-behind',
    run: (waiters) => this.foldToHead().then(() => waiters),
  });

  constructor(
    private readonly journal: PostgresJournal,
    private readonly postgres: Postgres,
    private readonly keyed: KeyedPostgres,
  ) {}

  head(): Promise<Position> {
    return this.journal.head();
  }

  findRecords(keys: readonly string[]): Promise<Map<string, IdempotencyRecord<unknown>>> {
    return this.keyed.run((db) => findIdempotencyRecords(db, keys));
  }

  append(commit: Commit): Promise<boolean> {
    return this.journal.append(commit);
  }

  /** The head orders this module's keys, but another module may take one of them meanwhile. */
  exclusively<T>(work: (journal: LockedJournal) => Promise<T>): Promise<T> {
    return retryKeyClashes(() =>
      this.journal.exclusively((locked, db) =>
        work({
          ...locked,
          findRecords: (keys) => findIdempotencyRecords(db, keys),
          append: (commit) => append(db, commit),
        }),
      ),
    );
  }

  rowsAfter(position: Position): Promise<JournalRow[] | undefined> {
    return this.journal.rowsAfter(position);
  }

  async boardsOf(playerIds: readonly string[]): Promise<Map<string, string[]>> {
    const boards = new Map<string, string[]>();
    if (playerIds.length === 0) return boards;
    for (const { playerId, name } of await this.keyed.run((db) => readBoardsOf(db, playerIds)))
      if (name !== null) boards.getOrInsertComputed(playerId, () => []).push(name);
    return boards;
  }

  countBoards(): Promise<number> {
    return this.postgres.run(countBoards);
  }

  fold(): Promise<void> {
    return this.folds.submit();
  }

  prune(ageMs: number): Promise<void> {
    return this.journal.prune(ageMs);
  }

  async lag(): Promise<JournalLag> {
    const [lag] = await this.keyed.run(
      (db) => db.$queryRaw<[JournalLag]>`
        SELECT head.seq::float8 AS head, (head.seq - folded.seq)::float8 AS changes,
               coalesce((SELECT extract(epoch FROM now() - created_at) FROM journal WHERE base_seq = folded.seq), 0)::float8 AS seconds
        FROM ${markOf('head')}, ${markOf('folded')}`,
    );
    return lag;
  }

  private async foldToHead(): Promise<void> {
    const { head, changes } = await this.lag();
    for (let folded = head - changes; folded < head;) {
      folded = await this.keyed.transaction((db) => foldNext(db, head));
    }
  }
}
