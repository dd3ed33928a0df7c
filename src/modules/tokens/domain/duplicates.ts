import type { Spool, Spooled } from './spool.js';

const HEADER = 'token,freq\n';
const PENDING_CHARACTERS = 8192;

interface Rows {
  spooled: Spooled[];
  pending: string;
}

/**
 * The tokens that occur more than once. Each range of tokens reports its own in alphabetical order, so filing them
 * by frequency and range puts them in their final order with no sorting.
 */
export class Duplicates {
  count = 0;
  /** Lines beyond the first of each token. */
  surplus = 0;
  private readonly rowsByFrequency = new Map<number, Rows[]>();

  constructor(private readonly spool: Spool) {}

  add(range: number, token: string, frequency: number): void {
    this.count++;
    this.surplus += frequency - 1;
    const ranges = this.rowsByFrequency.getOrInsertComputed(frequency, () => []);
    const rows = (ranges[range] ??= { spooled: [], pending: '' });
    rows.pending += `${token},${frequency}\n`;
    if (rows.pending.length < PENDING_CHARACTERS) return;
    rows.spooled.push(this.spool.keep(Buffer.from(rows.pending)));
    rows.pending = '';
  }

  /** The most frequent first, then in alphabetical order. */
  *toCsv(): Generator<Buffer> {
    yield Buffer.from(HEADER);
    const groups = [...this.rowsByFrequency].sort(([one], [other]) => other - one);
    for (const { spooled, pending } of groups.flatMap(([, ranges]) => ranges)) {
      for (const piece of spooled) {
        const bytes = Buffer.allocUnsafe(piece.byteLength);
        piece.copyTo(bytes);
        yield bytes;
      }
      yield Buffer.from(pending);
    }
  }
}
