import { Injectable } from '@nestjs/common';
import { Batcher, type Requester } from '../../../kernel/batcher.js';
import { chunksOf } from '../../../kernel/collections.js';
import { AppError } from '../../../kernel/errors.js';
import type { Board } from '../domain/board.js';
import type { Lookup } from '../domain/queries.js';
import type { IndexPartition } from './index-ports.js';
import { IndexSync } from './index-sync.js';
import { Journal, RankIndex, Tables } from './ports.js';
import { Reader } from './reader.js';

/** Keeps one script to about a millisecond. */
const SIZES_AT_ONCE = 250;
const LOOKUPS_AT_ONCE = 100;
/** With no more boards than this, looking for a player on each costs less than asking Postgres which they are on. */
const SEARCHED_BOARDS = 24;

/** Reads that span boards. */
@Injectable()
export class BoardDirectory {
  private readonly lists = new Batcher<void, readonly Board[]>({
    name: 'lists of boards',
    run: async () => [await this.readBoards()],
    keyOf: () => '',
  });
  private readonly namesByPlayer = new Batcher<string, string[]>({
    name: "lists of a player's boards",
    run: async (playerIds) => {
      const names = await this.journal.boardsOf(playerIds);
      return playerIds.map((playerId) => names.get(playerId) ?? []);
    },
    maxBatchWeight: 100,
  });
  private sorted: { parts: (readonly Board[])[]; boards: readonly Board[] } = { parts: [], boards: [] };

  constructor(
    private readonly index: RankIndex,
    private readonly sync: IndexSync,
    private readonly journal: Journal,
    private readonly tables: Tables,
    private readonly reader: Reader,
  ) {}

  /** In the order of their names. While Redis serves, it is the same array for as long as no board changes. */
  boards(): Promise<readonly Board[]> {
    return this.lists.submit();
  }

  /** Each board's ranked entries, or 0 if that season has ended since. */
  async totals(boards: readonly Board[]): Promise<number[]> {
    const totals = new Map<Board, number | undefined>();
    for (const [partition, held] of Map.groupBy(boards, ({ name }) => this.index.partitionOf(name))) {
      for (const chunk of chunksOf(held, SIZES_AT_ONCE)) {
        const counted = await this.totalsIn(partition, chunk);
        chunk.forEach((board, n) => totals.set(board, counted[n]));
      }
    }
    return boards.map((board) => totals.get(board) ?? 0);
  }

  /** A full lookup for each board that the player is on, in the order of their names. */
  async entriesOf(playerId: string, requester?: Requester): Promise<Lookup[]> {
    const lookups = await this.lookUpEach(
      await this.boardsToSearch(playerId, requester),
      [playerId],
      requester,
    );
    return lookups.filter(({ standings }) => standings.has(playerId));
  }

  /** A full lookup on each board that still exists. Other reads take their turn between two chunks. */
  async lookUpEach(
    boards: readonly string[],
    playerIds: readonly string[],
    requester?: Requester,
  ): Promise<Lookup[]> {
    const lookUp = (board: string): Promise<Lookup | undefined> =>
      this.reader.lookup({ board, playerIds, detail: 'full' }, requester).catch(skipIfDeleted);
    const lookups: (Lookup | undefined)[] = [];
    for (const chunk of chunksOf(boards, LOOKUPS_AT_ONCE))
      lookups.push(...(await Promise.all(chunk.map(lookUp))));
    return lookups.filter((lookup) => lookup !== undefined);
  }

  private async boardsToSearch(playerId: string, requester?: Requester): Promise<string[]> {
    const boards = await this.boards();
    if (boards.length <= SEARCHED_BOARDS) return boards.map(({ name }) => name);
    return (await this.namesByPlayer.submit(playerId, requester)).toSorted();
  }

  private async readBoards(): Promise<readonly Board[]> {
    const parts = await Promise.all(
      this.index.partitions.map((partition) => this.sync.read(partition, () => partition.boards())),
    );
    if (!parts.every((part) => part !== undefined)) return byName(await this.tables.boards());
    if (parts.some((part, n) => part !== this.sorted.parts[n]))
      this.sorted = { parts, boards: byName(parts.flat()) };
    return this.sorted.boards;
  }

  private async totalsIn(partition: IndexPartition, boards: readonly Board[]): Promise<number[]> {
    const sizes = await this.sync.read(partition, () => partition.sizes(boards));
    return sizes?.map((size) => size?.ranked ?? 0) ?? this.tables.totals(boards);
  }
}

function byName(boards: Board[]): Board[] {
  return boards.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function skipIfDeleted(error: unknown): undefined {
  if (error instanceof AppError && error.kind === 'not_found') return undefined;
  throw error;
}
