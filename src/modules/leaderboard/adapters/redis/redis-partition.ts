import type { JournalRow, Position } from '../../../../kernel/journal.js';
import type {
  BoardSize,
  FromIndex,
  IndexBuilder,
  Indexed,
  IndexInspector,
  IndexPartition,
} from '../../application/index-ports.js';
import type { Board } from '../../domain/board.js';
import type { IndexState } from '../../domain/index-state.js';
import type { Lookup, LookupQuery, Page, PageQuery } from '../../domain/queries.js';
import { PartitionBoards } from './partition-boards.js';
import { lookUp } from './partition-lookups.js';
import { readPages } from './partition-pages.js';
import type { PartitionScripts } from './partition-scripts.js';
import { RedisIndexBuilder } from './redis-index-builder.js';
import { RedisIndexInspector } from './redis-index-inspector.js';
import { ReplyReader } from './reply-reader.js';
import { indexScript, positionText } from './scripts.js';

const STATE = indexScript<string>('state');
const TOTALS = indexScript<string>('totals');
const FILL_COUNTRIES = indexScript<string>('changes', 'fill-countries');
const APPLY = indexScript<string>('changes', 'apply');
const DISCARD = indexScript<string>('discard');

/** Finds the changes that name a board. A quote inside a JSON string is escaped, so no user's text can match. */
const BOARD_CHANGE = /\["(?:board|board-deleted|season-closed)","\d+","([^"]+)"/g;

export class RedisPartition implements IndexPartition {
  readonly builder: IndexBuilder;
  readonly inspector: IndexInspector;
  private readonly boardList: PartitionBoards;

  constructor(
    private readonly scripts: PartitionScripts,
    private readonly allRoots: readonly string[],
    readonly holds: (board: string) => boolean,
  ) {
    this.builder = new RedisIndexBuilder(scripts, allRoots);
    this.inspector = new RedisIndexInspector(scripts);
    this.boardList = new PartitionBoards(scripts);
  }

  async state(building?: string): Promise<IndexState | null | undefined> {
    const reply = await this.scripts.run(STATE, building ? [building] : []);
    if (!building && reply !== undefined) this.scripts.noteLive(reply !== null);
    return typeof reply === 'string' ? new ReplyReader(reply).state() : reply;
  }

  boards(): FromIndex<readonly Board[]> {
    return this.boardList.list();
  }

  sizes(boards: readonly Board[]): FromIndex<(BoardSize | undefined)[]> {
    const rankings = boards.map(({ ranking }) => `${ranking}`);
    return this.scripts.ask(TOTALS, rankings, (reply) =>
      reply.all(() => {
        const [ranked, entries] = [reply.numberOrNull(), reply.number()];
        return ranked === null ? undefined : { entries, ranked };
      }),
    );
  }

  lookup(queries: readonly LookupQuery[]): FromIndex<(Indexed<Lookup> | undefined)[]> {
    return lookUp(this.scripts, queries);
  }

  pages(queries: readonly PageQuery[]): FromIndex<(Indexed<Page> | undefined)[]> {
    return readPages(this.scripts, queries);
  }

  fillCountries(
    board: string,
    countries: readonly string[],
    cursor: string,
  ): FromIndex<{ cursor: string; unfinished: string[] }> {
    return this.scripts.ask(FILL_COUNTRIES, [board, cursor, ...countries], (reply) => ({
      cursor: reply.text(),
      unfinished: reply.all(() => reply.text()),
    }));
  }

  async apply(row: JournalRow, building?: string): Promise<Position | undefined> {
    const args = [...this.rowArguments(row), '[]', ...(building ? [building] : [])];
    return (await this.scripts.ask(APPLY, args, () => undefined))?.state.position;
  }

  applyAndRank(row: JournalRow | undefined, queries: readonly LookupQuery[]): FromIndex<(number | null)[]> {
    const players = JSON.stringify(queries.map(({ board, playerIds }) => [board, playerIds]));
    const args = [...(row ? this.rowArguments(row) : ['', '', '', '']), players];
    return this.scripts.ask(APPLY, args, (reply) => reply.all(() => reply.numberOrNull()));
  }

  async discard({ generation, position }: IndexState): Promise<void> {
    await this.scripts.run(DISCARD, [generation, positionText(position)]);
  }

  private rowArguments({ base, position, changes }: JournalRow): string[] {
    return [positionText(base), positionText(position), changes, this.boardsElsewhereIn(changes)];
  }

  private boardsElsewhereIn(changes: string): string {
    if (this.allRoots.length === 1) return '[]';
    const names = Array.from(changes.matchAll(BOARD_CHANGE), ([, name]) => name as string);
    return JSON.stringify(names.filter((name) => !this.holds(name)));
  }
}
