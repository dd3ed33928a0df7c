import { Injectable } from '@nestjs/common';
import type { Position } from '../../../kernel/journal.js';
import { AppError } from '../../../kernel/errors.js';
import { type Change, type EntryChange, entryFrom } from '../domain/journal.js';
import type { IndexedEntry, IndexPartition } from './index-ports.js';
import { IndexSync } from './index-sync.js';
import { type BoardCensus, Journal, RankIndex, type Snapshot, Tables } from './ports.js';

const NO_INDEX = 'Redis holds no whole index of this database.';

export interface Verdict {
  readonly entries: number;
  readonly differences: string[];
}

/**
 * Compares the index with the tables while writes go on. Counts are compared at one position. Entries are compared
 * with a snapshot, and those that the journal has changed since are excused.
 */
@Injectable()
export class Verifier {
  constructor(
    private readonly index: RankIndex,
    private readonly sync: IndexSync,
    private readonly journal: Journal,
    private readonly tables: Tables,
  ) {}

  async verify(onProgress: (share: number) => void): Promise<Verdict> {
    await this.journal.fold();
    await this.sync.catchUp(await this.journal.head());
    const strays = await Promise.all(this.index.partitions.map(({ inspector }) => inspector.findStrays()));
    const { entries, differences } = await this.tables.withSnapshot((snapshot) =>
      this.compare(snapshot, onProgress),
    );
    return {
      entries,
      differences: [...new Set([...strays.flatMap((found) => found ?? NO_INDEX), ...differences])],
    };
  }

  private async compare(snapshot: Snapshot, onProgress: (share: number) => void): Promise<Verdict> {
    const start = await this.journal.exclusively(async ({ head }) => {
      await this.journal.fold();
      const counts = await Promise.all(
        this.index.partitions.map((partition) => this.censusAt(partition, head)),
      );
      return { counts, position: await snapshot.position() };
    });
    const census = await snapshot.census();
    const entries = census.reduce((sum, board) => sum + board.entries, 0);
    if (!start.counts.every((counts) => counts !== undefined)) return { entries, differences: [NO_INDEX] };
    const names = new Map(census.map(({ board }) => [`${board.ranking}`, board.name]));
    const suspects = await this.findSuspects(snapshot, names, (checked) =>
      onProgress(checked / (entries + census.length)),
    );
    await this.excuseChanged(suspects, start.position);
    const differing = [...suspects].flatMap(([ranking, playerIds]) =>
      [...playerIds].map(
        (playerId) => `${names.get(ranking)}: the entry of ${JSON.stringify(playerId)} differs.`,
      ),
    );
    return { entries, differences: [...compareCensus(census, start.counts.flat()), ...differing] };
  }

  private async censusAt(partition: IndexPartition, head: Position): Promise<BoardCensus[] | undefined> {
    if ((await this.sync.replay(partition, head)) === 'unreachable') throw redisUnavailable();
    const listed = (await partition.boards())?.value;
    // The list is kept while only counters change, so each definition is read afresh.
    const found =
      listed &&
      (await partition.lookup(listed.map(({ name }) => ({ board: name, playerIds: [], detail: 'entry' }))));
    const boards = found?.value.flatMap((lookup) => lookup?.board ?? []);
    const sizes = boards && (await partition.sizes(boards))?.value;
    return sizes && boards.flatMap((board, n) => (sizes[n] ? { board, ...sizes[n] } : []));
  }

  /** Player ids, by ranking. */
  private async findSuspects(
    snapshot: Snapshot,
    names: ReadonlyMap<string, string>,
    onChecked: (count: number) => void,
  ): Promise<Map<string, Set<string>>> {
    const suspects = new Map<string, Set<string>>();
    let checked = 0;
    for await (const { changes, count } of snapshot.changes(() => true)) {
      const entries = (JSON.parse(changes) as Change[]).filter((change) => change[0] === 'entry');
      for (const [ranking, expected] of Map.groupBy(entries, (change) => change[1])) {
        const { inspector } = this.index.partitionOf(names.get(ranking) as string);
        const found = await inspector.entries(
          ranking,
          expected.map((change) => change[2]),
        );
        if (!found) throw redisUnavailable();
        for (const change of expected.filter((change, index) => !matches(change, found.value[index]))) {
          suspects.getOrInsertComputed(ranking, () => new Set<string>()).add(change[2]);
        }
      }
      onChecked((checked += count));
    }
    return suspects;
  }

  private async excuseChanged(suspects: Map<string, Set<string>>, since: Position): Promise<void> {
    const head = await this.journal.head();
    for (let position = since; position.seq < head.seq && suspects.size > 0;) {
      const rows = await this.journal.rowsAfter(position);
      for (const change of (rows ?? []).flatMap((row) => JSON.parse(row.changes) as Change[])) {
        if (change[0] === 'entry' || change[0] === 'removal') suspects.get(change[1])?.delete(change[2]);
        if (change[0] === 'season-closed' || change[0] === 'board-deleted') suspects.delete(change[1]);
      }
      position = rows?.at(-1)?.position ?? head;
    }
  }
}

function redisUnavailable(): AppError {
  return new AppError('unavailable', 'redis_unavailable', 'Redis is unavailable, or lost its index midway.');
}

function matches(change: EntryChange, found: IndexedEntry | undefined): boolean {
  const entry = entryFrom(change[2], change, 4);
  const sortKey = entry.isBanned ? null : Number(change[3]);
  return JSON.stringify({ entry, sortKey, isListed: true }) === JSON.stringify(found);
}

function compareCensus(inTables: BoardCensus[], inIndex: BoardCensus[]): string[] {
  const describe = (census: BoardCensus | undefined): string =>
    census ? `${census.entries} entries, ${census.ranked} ranked` : 'no such board';
  const [expected, found] = [inTables, inIndex].map(
    (all) => new Map(all.map((census) => [census.board.name, census])),
  );
  return [...new Set([...inTables, ...inIndex].map(({ board }) => board.name))].flatMap((name) => {
    const [postgres, redis] = [expected?.get(name), found?.get(name)];
    if (describe(postgres) !== describe(redis))
      return `${name}: Postgres has ${describe(postgres)}; Redis has ${describe(redis)}.`;
    return definitionOf(postgres) === definitionOf(redis) ? [] : `${name}: the definition differs.`;
  });
}

/** With the keys of every object sorted, since Postgres stores them in an order of its own. */
function definitionOf(census: BoardCensus | undefined): string | undefined {
  return JSON.stringify(census?.board, (_key, value: unknown) =>
    value instanceof Object && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
