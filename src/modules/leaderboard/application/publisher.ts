import { Injectable } from '@nestjs/common';
import type { JournalRow, Position } from '../../../kernel/journal.js';
import { Log } from '../../../kernel/log.js';
import type { Standing } from '../domain/entry.js';
import type { LookupQuery } from '../domain/queries.js';
import type { IndexPartition } from './index-ports.js';
import { IndexSync } from './index-sync.js';
import { RankIndex, Tables } from './ports.js';

type Ranks = (number | null)[];

/** The steps after a commit: bringing the index up to it, and ranking the entries that are answered with. */
@Injectable()
export class Publisher {
  constructor(
    private readonly index: RankIndex,
    private readonly tables: Tables,
    private readonly sync: IndexSync,
    private readonly log: Log,
  ) {}

  /** Never throws: a write that is committed must be answered as one, even if both stores fail before it is ranked. */
  async publish(
    head: Position,
    rows: readonly JournalRow[],
    unranked: Map<string, Standing[]>,
    onSent: () => void,
  ): Promise<void> {
    const byPartition = Map.groupBy(unranked, ([board]) => this.index.partitionOf(board));
    // Only the last row is sent before its predecessors have been answered, so that no script runs for long.
    for (const row of rows.slice(0, -1))
      await Promise.all(this.index.partitions.map((partition) => partition.apply(row)));
    const publishing = this.index.partitions.map((partition) =>
      this.publishTo(partition, head, rows.at(-1), byPartition.get(partition) ?? []),
    );
    onSent();
    await Promise.all(publishing);
    this.sync.noteCommitted(head);
  }

  private async publishTo(
    partition: IndexPartition,
    head: Position,
    row: JournalRow | undefined,
    unranked: readonly [board: string, standings: Standing[]][],
  ): Promise<void> {
    const queries = unranked.map(([board, standings]): LookupQuery => {
      return { board, playerIds: standings.map(({ entry }) => entry.playerId), detail: 'rank' };
    });
    try {
      const ranks =
        (await this.applyAndRank(partition, head, row, queries)) ?? (await this.rankInTables(queries));
      unranked
        .flatMap(([, standings]) => standings)
        .forEach((standing, n) => (standing.rank = ranks[n] ?? null));
    } catch (err) {
      this.log.warn({ err }, 'A committed write was answered without its rank');
    }
  }

  /** If the row does not take effect, the ranks are refused as too old, and the partition is caught up first. */
  private async applyAndRank(
    partition: IndexPartition,
    head: Position,
    row: JournalRow | undefined,
    queries: readonly LookupQuery[],
  ): Promise<Ranks | undefined> {
    const rankAfter = (next?: JournalRow): Promise<Ranks | undefined> =>
      this.sync.read(partition, () => partition.applyAndRank(next, queries), head.seq);
    return (
      (await rankAfter(row)) ??
      ((await this.sync.replay(partition, head)) === 'reached' ? rankAfter() : undefined)
    );
  }

  private async rankInTables(queries: readonly LookupQuery[]): Promise<Ranks> {
    const lookups = await this.tables.lookup(queries);
    return queries.flatMap(({ playerIds }, n) =>
      playerIds.map((playerId) => lookups[n]?.standings.get(playerId)?.rank ?? null),
    );
  }
}
