import type { Spool, Spooled } from './spool.js';
import { CARRIAGE_RETURN, LINE_FEED } from './token-format.js';
import type { TokenPacking } from './token-packing.js';
import { MARK_WORDS, splitLine } from './token-spelling.js';

/** Packed tokens, by bucket. Each bucket has one block to fill; a full block goes to the spool. */
export class TokenBuckets {
  /** How many tokens each bucket holds. */
  readonly sizes: Float64Array;
  count = 0;
  private readonly blockWords: number;
  private readonly blocks: Int32Array;
  /** Where in `blocks` each bucket's next record goes. */
  private readonly slots: Int32Array;
  private readonly spooled = new Map<number, Spooled[]>();
  /** The key and marks of the token being added, where the format is not uniform. */
  private readonly key: Buffer;
  private readonly marks = new Int32Array(MARK_WORDS);

  constructor(
    private readonly packing: TokenPacking,
    private readonly spool: Spool,
    memoryWords: number,
  ) {
    const { bucketCount, width } = packing;
    this.blockWords = Math.ceil(memoryWords / bucketCount / width) * width;
    this.blocks = new Int32Array(bucketCount * this.blockWords);
    this.slots = Int32Array.from({ length: bucketCount }, (_, bucket) => bucket * this.blockWords);
    this.sizes = new Float64Array(bucketCount);
    this.key = Buffer.alloc(packing.format.maxLength + 1, LINE_FEED);
  }

  /** Takes lines from `start` for as long as each is a bare token with its LF or CRLF, and returns where it stopped. */
  addLines(bytes: Uint8Array, start: number): number {
    const { format } = this.packing;
    if (format.isUniform) return this.addKeys(bytes, start);
    for (let next; (next = splitLine(format, bytes, start, this.key, this.marks)) >= 0; start = next)
      this.addKeys(this.key, 0);
    return start;
  }

  /** Takes the tokens of a bucket that was packed with a shorter prefix. */
  addBucket(source: TokenBuckets, bucket: number): void {
    const { width, keyWidth } = source.packing;
    const lineBytes = this.key.length;
    for (const records of source.blocksOf(bucket)) {
      const keys = source.packing.unpack(bucket, records);
      if (width === keyWidth) this.addKeys(keys, 0);
      else
        for (let at = 0, start = 0; at < records.length; at += width, start += lineBytes) {
          this.marks.set(records.subarray(at + keyWidth, at + width));
          this.addKeys(keys.subarray(start, start + lineBytes), 0);
        }
    }
  }

  /** Every byte of a clean file passes through here, so it checks and packs in one loop, and allocates nothing. */
  private addKeys(bytes: Uint8Array, start: number): number {
    const { format, prefix, tailStart, digitBits, digitsPerWord, width, keyWidth } = this.packing;
    const { maxLength: length, digits } = format;
    const { blocks, slots, sizes, blockWords, marks } = this;
    let added = 0;
    for (let end = start + length; end < bytes.length; end = start + length) {
      const lineFeed = bytes[end] === CARRIAGE_RETURN && end + 1 < bytes.length ? end + 1 : end;
      if (bytes[lineFeed] !== LINE_FEED) break;
      // A byte outside the alphabet has the digit -1, which leaves a number negative for good.
      let bucket = 0;
      let at = start + prefix.length;
      for (; at < start + tailStart; at++) bucket = (bucket << digitBits) | digits[bytes[at]!]!;
      if (bucket < 0) break;
      let slot = slots[bucket]!;
      let signs = 0;
      for (const last = slot + keyWidth; slot < last; slot++) {
        let word = 0;
        const wordEnd = Math.min(at + digitsPerWord, end);
        for (; at < wordEnd; at++) word = (word << digitBits) | digits[bytes[at]!]!;
        signs |= blocks[slot] = word;
      }
      if (signs < 0) break;
      for (let mark = 0; mark < width - keyWidth; mark++) blocks[slot++] = marks[mark]!;
      slots[bucket] = slot;
      sizes[bucket]!++;
      if (slot === (bucket + 1) * blockWords) this.spoolBlock(bucket);
      added++;
      start = lineFeed + 1;
    }
    this.count += added;
    return start;
  }

  /** Copies all of a bucket's records to `target`. */
  copyTo(bucket: number, target: Int32Array): void {
    let filled = 0;
    for (const block of this.spooled.get(bucket) ?? []) {
      block.copyTo(bytesOf(target.subarray(filled)));
      filled += this.blockWords;
    }
    target.set(this.openBlock(bucket), filled);
  }

  firstRecordOf(bucket: number): Int32Array {
    const [records] = this.blocksOf(bucket);
    return records!.slice(0, this.packing.width);
  }

  /** A bucket's records, a block at a time. Each is overwritten by the next. */
  private *blocksOf(bucket: number): Generator<Int32Array> {
    const records = new Int32Array(this.blockWords);
    for (const block of this.spooled.get(bucket) ?? []) {
      block.copyTo(bytesOf(records));
      yield records;
    }
    yield this.openBlock(bucket);
  }

  /** The longest start that all of a bucket's padded keys share. */
  commonPrefixOf(bucket: number): string {
    const { width, format } = this.packing;
    const first = this.firstRecordOf(bucket);
    const differences = new Int32Array(width);
    for (const records of this.blocksOf(bucket)) {
      for (let at = 0; at < records.length; at++)
        differences[at % width]! |= records[at]! ^ first[at % width]!;
    }
    const token = this.packing.unpack(bucket, first);
    // It differs from the first token wherever any token does.
    const contrast = this.packing.unpack(
      bucket,
      first.map((word, index) => word ^ differences[index]!),
    );
    const firstDifference = token.findIndex((byte, index) => byte !== contrast[index]);
    return token.toString('latin1', 0, firstDifference === -1 ? format.maxLength : firstDifference);
  }

  private openBlock(bucket: number): Int32Array {
    return this.blocks.subarray(bucket * this.blockWords, this.slots[bucket]);
  }

  private spoolBlock(bucket: number): void {
    this.spooled.getOrInsertComputed(bucket, () => []).push(this.spool.keep(bytesOf(this.openBlock(bucket))));
    this.slots[bucket] = bucket * this.blockWords;
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: Int32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
