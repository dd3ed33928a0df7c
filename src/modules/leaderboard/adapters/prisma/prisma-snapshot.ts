import type { Position } from '../../../../kernel/journal.js';
import { chunksOf } from '../../../../kernel/collections.js';
import { type Db, Prisma } from '../../../../platform/postgres/postgres.js';
import { scan } from '../../../../platform/postgres/scan.js';
import type { BoardCensus, Snapshot } from '../../application/ports.js';
import type { Board } from '../../domain/board.js';
import type { Standing } from '../../domain/entry.js';
import type { Change } from '../../domain/journal.js';
import { JOURNAL_PIN, readMark } from '../../../../platform/journal/statements.js';
import { ENTRY_COLUMNS, inCountry, ranked, type StandingRow, toStanding } from './rows.js';

const CHUNK_ROWS = 1000;

export async function readBoards(db: Db, names?: readonly string[]): Promise<Board[]> {
  const rows = await db.board.findMany({ where: names && { name: { in: [...names] } } });
  return rows.map(({ state }) => state as unknown as Board);
}

/** Reads inside one repeatable-read transaction. */
export class PrismaSnapshot implements Snapshot {
  constructor(private readonly db: Db) {}

  async position(): Promise<Position> {
    await this.db.$executeRaw`SELECT pg_advisory_xact_lock_shared(${JOURNAL_PIN})`;
    return readMark(this.db, 'folded');
  }

  async board(name: string): Promise<Board | undefined> {
    return (await readBoards(this.db, [name]))[0];
  }

  census(): Promise<BoardCensus[]> {
    return this.db.$queryRaw`
      SELECT state AS board, entries, ranked FROM boards, LATERAL (
        SELECT count(*)::integer AS entries, (count(*) FILTER (WHERE NOT is_banned))::integer AS ranked
        FROM entries WHERE ranking = (state->>'ranking')::bigint
      ) AS counts`;
  }

  async *changes(isChosen: (board: string) => boolean): AsyncIterable<{ changes: string; count: number }> {
    const boards = (await readBoards(this.db)).filter(({ name }) => isChosen(name));
    for (const chunk of chunksOf(boards, CHUNK_ROWS)) {
      const changes = chunk.map((board): Change => [
        'board',
        `${board.ranking}`,
        board.name,
        JSON.stringify(board),
      ]);
      yield { changes: JSON.stringify(changes), count: changes.length };
    }
    // Postgres writes each change, so that a million of them pass through this process as plain text.
    const entries = scan<{ change: string }>(
      this.db,
      Prisma.sql`
      SELECT array_to_json(ARRAY['entry', ranking::text, player_id, sort_key::text, stamp, country, is_banned::integer::text,
                                 concat(league_group), score::text, level::text, display_name, metadata, concat(achieved_at::bigint),
                                 concat(attempts), concat(tier)])::text AS change
      FROM entries WHERE ranking = ANY (${boards.map(({ ranking }) => ranking)}::bigint[])
      ORDER BY ranking, is_banned, sort_key, stamp`,
      CHUNK_ROWS,
    );
    for await (const rows of entries)
      yield { changes: `[${rows.map(({ change }) => change).join()}]`, count: rows.length };
  }

  async *standings(name: string, country: string | undefined): AsyncIterable<Standing[]> {
    const board = await this.board(name);
    if (!board) return;
    const chunks = scan<StandingRow>(
      this.db,
      Prisma.sql`
      SELECT * FROM (
        SELECT ${ENTRY_COLUMNS}, (row_number() OVER (ORDER BY sort_key, stamp ROWS UNBOUNDED PRECEDING) - 1)::integer AS rank
        FROM ${ranked(board.ranking)} ORDER BY sort_key, stamp
      ) AS numbered WHERE true ${inCountry(country)}`,
      CHUNK_ROWS,
    );
    let countryRank = 0;
    for await (const rows of chunks) {
      yield rows.map((row) => toStanding(country ? { ...row, countryRank: countryRank++ } : row));
    }
  }
}
