import fc from 'fast-check';
import { CsvTokenFiles } from '../adapters/csv-token-files.js';
import { DiskSpools } from '../adapters/disk-spools.js';
import { Duplicates } from '../domain/duplicates.js';
import { keepInMemory } from '../domain/spool.js';
import { TokenFormat } from '../domain/token-format.js';
import { TokenIntake } from '../domain/token-intake.js';
import { TokenLines } from '../domain/token-lines.js';
import { TokenSorter } from '../domain/token-sorter.js';
import { TokenImporter } from './token-importer.js';

const SEEDED = { seed: 7, numRuns: 150 };
const textOf = (chunks) => Buffer.concat([...chunks]).toString();
const linesOf = (chunks) => textOf(chunks).split('\n').slice(0, -1);
const rowsIn = (range, onRepeat = undefined) => linesOf([...range.read(onRepeat)].map(({ rows }) => rows));
const nameOption = (name, value) => `--${name} ${value}`;
const keyOf = (token: string) => token.toLowerCase().replaceAll('-', '');

async function runImport(file: string | Buffer, options = {}) {
  let stored, csv, added;
  const loader = {
    load: async (tokens, beforeCommit) => {
      stored = tokens.split(3).flatMap(({ rows }) => linesOf(rows));
      added = await beforeCommit(0);
    },
  };
  const summary = await new TokenImporter(new CsvTokenFiles(), loader, new DiskSpools()).import({
    ...{ length: '7', column: null, skipInvalid: false, campaignId: 1, nameOption, ...options },
    file: [Buffer.from(file)],
    saveReport: async (duplicates) => void (csv = textOf(duplicates)),
  });
  return { stored, csv, summary, odds: added.guessOdds };
}

function model(tokens: string[], { length, alphabet }) {
  const { keepsSpelling } = new TokenFormat(length, alphabet);
  const keys = [...new Set(tokens.map(keyOf))].sort();
  const twins = keys.map((key) => tokens.filter((token) => keyOf(token) === key));
  const repeated = twins.filter(({ length }) => length > 1).sort((one, other) => other.length - one.length);
  return {
    stored: keys.map((key, index) => (keepsSpelling ? `${key}\t${twins[index][0]}` : key)),
    csv: ['token,freq', ...repeated.map((same) => `${same[0]},${same.length}`), ''].join('\n'),
    summary: {
      lines: tokens.length,
      inserted: keys.length,
      duplicateTokens: repeated.length,
      skippedLines: 0,
    },
  };
}

/** Tokens of a random format, drawn from a small pool so that they repeat, many with a common start. */
const files = fc
  .tuple(
    fc.integer({ min: 4, max: 32 }),
    fc.constantFrom(0, 0, 1, 28),
    fc.constantFrom('a-z', '01', '0-9', 'A-Z2-7_', 'a-zA-Z0-9_-', 'aA-', 'AB1-'),
  )
  .chain(([minLength, more, alphabet]) => {
    const maxLength = Math.min(32, minLength + more);
    const options = { length: `${minLength}-${maxLength}`, alphabet };
    const unit = fc.constantFrom(...new TokenFormat(options.length, alphabet).symbols.toString());
    return fc
      .array(fc.tuple(fc.string({ unit, minLength, maxLength, size: 'max' }), fc.nat(maxLength)), {
        minLength: 1,
        maxLength: 40,
        size: 'max',
      })
      .map((pool) => pool.map(([text, shared]) => pool[0][0].slice(0, shared) + text.slice(shared)))
      .chain((pool) => fc.array(fc.constantFrom(...pool), { minLength: 1, maxLength: 150, size: 'max' }))
      .filter((tokens) => tokens.every((token) => keyOf(token) !== '' && token.length >= minLength))
      .map((tokens) => ({ options, tokens }));
  });

const habits = fc.record({
  lineEnd: fc.constantFrom('\n', '\r\n', '\r', '\n \n'),
  wrappers: fc.array(fc.constantFrom('#', '#', ' #\t', '"#"', " '#' ", '#,,', '="#"'), { minLength: 1 }),
  hasLastLineEnd: fc.boolean(),
});

function saved(tokens: string[], { lineEnd, wrappers, hasLastLineEnd }) {
  const lines = tokens.map((token, index) => wrappers[index % wrappers.length].replace('#', token));
  return lines.join(lineEnd) + (hasLastLineEnd ? lineEnd : '');
}

test('gives what a plain map gives, however the file was saved', async () => {
  const starts = fc.constantFrom(
    '',
    '\uFEFF',
    'token\n',
    '\uFEFF"Token"\r\n',
    '\n\n',
    'May, 2030\n\nCodes\n',
  );
  await fc.assert(
    fc.property(files, starts, habits, async ({ options, tokens }, start, habit) => {
      const written = options.alphabet === 'a-z' ? tokens.map((token) => token.toUpperCase()) : tokens;
      expect(await runImport(start + saved(written, habit), options)).toMatchObject(model(tokens, options));
    }),
    SEEDED,
  );
});

test('gives the same in any chunks and with almost no memory, in ranges that hold their own tokens', async () => {
  const limits = fc.tuple(
    fc.integer({ min: 10, max: 64 }),
    fc.integer({ min: 1, max: 8 }),
    fc.integer({ min: 1, max: 100 }),
  );
  await fc.assert(
    fc.property(files, habits, limits, ({ options, tokens }, habit, [memoryWords, count, chunkBytes]) =>
      new DiskSpools(100).with(async (spool) => {
        const sorter = new TokenSorter(new TokenFormat(options.length, options.alphabet), spool, memoryWords);
        const lines = new TokenLines(new TokenIntake(sorter.format, sorter.buckets, false, nameOption), 1);
        const file = Buffer.from(`header\r\n${saved(tokens, habit)}`);
        for (let at = 0; at < file.length; at += chunkBytes) lines.read(file.subarray(at, at + chunkBytes));
        lines.end();
        const duplicates = new Duplicates(spool);
        const ranges = sorter.split(count);
        const stored = ranges.flatMap((range, index) => {
          const rows = rowsIn(range, (token, frequency) => duplicates.add(index, token, frequency));
          const { from = '', to = '~' } = range;
          expect(rows.map((row) => row.split('\t')[0]).filter((key) => key < from || key >= to)).toEqual([]);
          return rows;
        });
        expect(model(tokens, options)).toMatchObject({ stored, csv: textOf(duplicates.toCsv()) });
        expect(ranges.length).toBeLessThanOrEqual(count);
        expect([...ranges.map(({ from }) => from), undefined]).toEqual([
          undefined,
          ...ranges.map(({ to }) => to),
        ]);
      }),
    ),
    SEEDED,
  );
});

test('splits codes with a fixed start evenly', () => {
  const sorter = new TokenSorter(new TokenFormat(9, 'A-Z0-9'), { keep: keepInMemory });
  const codes = Array.from({ length: 8000 }, (_, index) => `PROMO${1000 + index}\n`);
  sorter.buckets.addLines(Buffer.from(codes.join('')), 0);
  expect(sorter.split(2).map((range) => rowsIn(range).length)).toEqual([4000, 4000]);
});

test('orders duplicates that ranges report in turns', () => {
  const duplicates = new Duplicates({ keep: keepInMemory });
  const tokens = Array.from({ length: 3000 }, (_, index) => String(1000 + index));
  for (const token of tokens) for (const range of [2, 0]) duplicates.add(range, `${range}${token}`, 2);
  const rows = [0, 2].flatMap((range) => tokens.map((token) => `${range}${token},2`));
  expect(linesOf(duplicates.toCsv())).toEqual(['token,freq', ...rows]);
});

test.each([
  ['abcdef', 'its length is 6, not 7. These options would fit: --length 6-7'],
  ['abcdefgh', 'its length is 8, not 7. These options would fit: --length 7-8'],
  ['1bcdefg', 'character 1 is not in the alphabet a-z. These options would fit: --alphabet a-z0-9'],
  ['abcdeé', 'character 6 is not in the alphabet a-z.'],
  ['"abcdefg', 'character 1 is not in the alphabet a-z.'],
  ['abcdefg,2', "it has more than one column. Name the tokens' header or number with --column NAME."],
  ['1.23457E+11', 'a spreadsheet has rounded it. Format the column as text.'],
  ['a\0b\0c\0d', 'it is not UTF-8 text.'],
  ['x'.repeat(1500), 'it is longer than 1024 bytes.'],
])('bad line %# is named, or skipped', async (line, problem) => {
  const file = `token\r\naaaaaaa\r\n\r\n${line}\r\nbbbbbbb`;
  await expect(runImport(file)).rejects.toMatchObject({ message: `line 4 is not a token: ${problem}` });
  expect(await runImport(file, { skipInvalid: true })).toMatchObject({
    stored: ['aaaaaaa', 'bbbbbbb'],
    summary: { lines: 2, skippedLines: 1 },
  });
});

test.each([
  ['voucher\nhqzrtka\nwnbplxe\n', {}, true],
  ['Promotion code\nhqzrtka\nwnbplxe\n', {}, true],
  ['token,uses\nhqzrtka,1\nwnbplxe,1\n', {}, true],
  [
    'sep=;\r\nSpring, 2030\r\n;;\r\nid;Coupon;promo_code\r\n1;"a;\nb";hqzrtka\r\n;;\r\n2;c; wnbplxe \r\n',
    {},
    true,
  ],
  [Buffer.from('\uFEFFuses\tCode\r\n1\thqzrtka\r\n1\twnbplxe\r\n', 'utf16le'), {}, true],
  [Buffer.from('\uFEFFhqzrtka\r\nwnbplxe\r\n', 'utf16le'), {}, false],
  ['Gutschein\nhqzrtka\nwnbplxe\n', { column: 'gutschein' }, true],
  ['code|token\naaaaaaa|hqzrtka\nbbbbbbb|wnbplxe\n', { column: '2' }, true],
  ['1,hqzrtka\n2,wnbplxe\n', { column: '2' }, false],
  ['voucher\nhqzrtka\nvoucher\nwnbplxe\n', {}, true],
  ['Rewards\nvoucher\nhqzrtka\nwnbplxe\n', { column: 'voucher' }, true],
  ['voucher\nhqzrtka\nwnbplxe\n', { column: '1' }, true],
  ['code,uses\nhqzrtka,1\nwnbplxe,1\nTotal,2\n', { length: '5-7', alphabet: 'a-z' }, true],
  ['hqz-rtka\nWNB PLXE\n', {}, false],
])('finds the tokens in file %#', async (file, options, headerSkipped) => {
  expect(await runImport(file, options)).toMatchObject({
    stored: ['hqzrtka', 'wnbplxe'],
    summary: { lines: 2, headerSkipped },
  });
});

test.each([
  ['', {}, 'The file holds no tokens.'],
  ['token\n\n', {}, 'The file holds no tokens.'],
  ['abcd\nefgh\n', { skipInvalid: true }, /^Every line was skipped.*line 1.*--length 4$/],
  ['SPRING5\nWELCOME10\nVIP2027GOLD\n', {}, /would fit: --length 7-11 --alphabet A-Z0-9$/],
  ['KQ7M-2XPD-9RTA\nWB4N-8HCE-3LZF\n', {}, /would fit: --length 12 --alphabet A-Z0-9$/],
  ['Rewards\nvoucher\nhqzrtka\n', {}, 'line 1 may be a title'],
  ['my codes\nhqzrtka\n', {}, 'line 1 may be a title'],
  ['code,token\naaaaaaa,bbbbbbb\n', {}, 'Columns 1 and 2 could both hold the tokens'],
  ['token,uses\n,1\n', {}, 'line 2 is not a token: its column 1 is empty'],
  ['token,uses\n"hqzrtka,1\n', {}, /^line \d is not valid CSV \(CSV_QUOTE_NOT_CLOSED\)\.$/],
  ['token\nhqzrtka\n', { column: 'gift' }, 'The file has no column "gift".'],
])('refuses file %#', async (file, options, cause) => {
  await expect(runImport(file, options)).rejects.toThrow(cause);
});

test('takes any letters and digits with a range of lengths', async () => {
  expect((await runImport('SPRING5\nWelcome10\n', { length: '7-11' })).stored).toEqual([
    'spring5\tSPRING5',
    'welcome10\tWelcome10',
  ]);
});

test.each([
  ['case adds nothing', ['aBcD', 'eFgH'], { length: '4', alphabet: 'a-zA-Z' }, 2 / 26 ** 4],
  ['hyphens add nothing', ['12-34'], { length: '5', alphabet: '0-9-' }, 1 / 10 ** 4],
  ['the shortest decide', ['1234', '123456789'], { length: '4-9', alphabet: '0-9' }, 1 / 10 ** 4],
  [
    'a fixed start adds nothing',
    Array.from({ length: 100 }, (_, n) => `PROMO${100 + n}`),
    { length: '8', alphabet: 'A-Z0-9' },
    1,
  ],
])('in the odds of a guess, %s', async (_name, tokens, options, odds) => {
  expect((await runImport(tokens.join('\n'), options)).odds / odds).toBeCloseTo(1);
});
