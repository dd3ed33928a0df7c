import type pg from 'pg';
import type { TokenBounds } from '../../domain/token-sorter.js';
import type { RowShape } from './copy.js';

const PAGE_ROWS = 25_000;
/** After every character of a key. */
const LAST_BOUND = '~';

/** Whether every stored token has the shape's constants, so that those need not be copied. */
export async function allStoredFit(client: pg.ClientBase, { constants }: RowShape): Promise<boolean> {
  const differences = constants.map(([column, value]) => `${column} IS DISTINCT FROM ${value ?? 'NULL'}`);
  // A count is shared among Postgres's workers, and a search for the first is not.
  const { rows } = await client.query<{ fit: boolean }>(
    `SELECT count(*) = 0 AS fit FROM tokens WHERE ${differences.join(' OR ')}`,
  );
  return rows[0]?.fit === true;
}

/**
 * The stored tokens of a range, in order, as rows for COPY. Writers must be locked out. `pool` must be held to index
 * scans, or a table without statistics would be sorted again for each page.
 */
export async function* readStoredRows(
  pool: pg.Pool,
  { from = '', to = LAST_BOUND }: TokenBounds,
  { sent }: RowShape,
): AsyncGenerator<Buffer> {
  const row = sent.length === 1 ? sent[0] : `concat(${sent.join(", E'\\t', ")})`;
  const sql = `
    SELECT string_agg(${row}, E'\\n') AS rows
    FROM (SELECT ${sent.join()} FROM tokens WHERE token >= $1 AND token < $2 ORDER BY token LIMIT ${PAGE_ROWS}) AS page`;
  for (;;) {
    const rows = (await pool.query<{ rows: string | null }>(sql, [from, to])).rows[0]?.rows;
    if (typeof rows !== 'string') return;
    yield Buffer.from(`${rows}\n`, 'latin1');
    from = keyAfter(rows.slice(rows.lastIndexOf('\n') + 1).split('\t')[0]!);
  }
}

/** The least text that sorts after `key`. */
export function keyAfter(key: string): string {
  return `${key}\u0001`;
}
