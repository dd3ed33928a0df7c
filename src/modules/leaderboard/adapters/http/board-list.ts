import { setImmediate } from 'node:timers/promises';
import { chunksOf } from '../../../../kernel/collections.js';
import type { SizedBoard } from '../../application/boards.js';
import type { Board } from '../../domain/board.js';
import { toBoard } from './boards.responses.js';

const BLOCK_ROWS = 250;
const END = Buffer.from(']');
const lists = new WeakMap<readonly SizedBoard[], Promise<Buffer | string>>();
/** Each begins with a comma. */
const rows = new WeakMap<Board, { total: number; json: Buffer }>();

/** Ten thousand boards are megabytes of JSON. Callers share a list, and a list reuses the rows that have not changed. */
export function renderBoards(boards: readonly SizedBoard[]): Promise<Buffer | string> {
  return lists.getOrInsertComputed(boards, renderInTurns);
}

/** Other requests are served between two blocks. In one go, the first list held them up for 150 ms. */
async function renderInTurns(boards: readonly SizedBoard[]): Promise<Buffer | string> {
  if (boards.length === 0) return '[]';
  const blocks: Buffer[] = [];
  for (const block of chunksOf(boards, BLOCK_ROWS)) {
    if (blocks.length > 0) await setImmediate();
    blocks.push(Buffer.concat(block.map(renderBoard)));
  }
  const json = Buffer.concat([...blocks, END]);
  json.write('[');
  return json;
}

function renderBoard(sized: SizedBoard): Buffer {
  let row = rows.get(sized.board);
  if (row?.total !== sized.total) {
    row = { total: sized.total, json: Buffer.from(`,${JSON.stringify(toBoard(sized))}`) };
    rows.set(sized.board, row);
  }
  return row.json;
}
