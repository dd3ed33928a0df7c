import type { FromIndex } from '../../application/index-ports.js';
import type { Board } from '../../domain/board.js';
import { isNoOlder } from '../../domain/index-state.js';
import type { PartitionScripts } from './partition-scripts.js';
import type { ReplyReader } from './reply-reader.js';
import { indexScript } from './scripts.js';

const BOARDS = indexScript<string>('boards');
const SCAN_END = '0';

interface Step {
  readonly version: string;
  readonly cursor: string;
  readonly boards: readonly Board[];
}

/** A partition's list of boards. It is read again only after a change, and then in steps that hold no one up. */
export class PartitionBoards {
  private kept: Omit<Step, 'cursor'> = { version: '', boards: [] };

  constructor(private readonly scripts: PartitionScripts) {}

  /** The list carries the state and version of its first step, so a change during the others is seen next time. */
  async list(): FromIndex<readonly Board[]> {
    const { kept } = this;
    const first = await this.step(kept.version, SCAN_END);
    if (!first) return undefined;
    const { state, value } = first;
    if (value.version === kept.version) return { state, value: kept.boards };
    const boards = [...value.boards];
    for (let { cursor } = value; cursor !== SCAN_END;) {
      const next = await this.step('', cursor);
      if (!next || !isNoOlder(next.state, state)) return undefined;
      boards.push(...next.value.boards);
      cursor = next.value.cursor;
    }
    // A scan may meet a board twice.
    this.kept = {
      version: value.version,
      boards: [...new Map(boards.map((board) => [board.name, board])).values()],
    };
    return { state, value: this.kept.boards };
  }

  private step(knownVersion: string, cursor: string): FromIndex<Step> {
    return this.scripts.ask(BOARDS, [knownVersion, cursor], (reply) => ({
      version: reply.texts(2).join('\0'),
      cursor: reply.text(),
      boards: reply.all(() => readListedBoard(reply)),
    }));
  }
}

/** Its name and ranking come first, which the definition repeats. */
function readListedBoard(reply: ReplyReader): Board {
  reply.texts(2);
  return reply.board() as Board;
}
