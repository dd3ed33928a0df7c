import fc from 'fast-check';
import { escapeFormula, unescapeFormula } from './formulas.js';
import { readNumber } from './numbers.js';
import { PlayerCsv } from './player-csv.js';

async function read(content: string | Buffer, target = {}, decimalMark = undefined) {
  const settings = { isNamedBoard: false, subscores: [], mapping: {}, ...target };
  const players = [];
  for await (const rows of new PlayerCsv(Buffer.from(content), settings, decimalMark).rows())
    players.push(...rows);
  return players;
}

/** What a file with one column beside the names gives for `field`. */
async function column(header: string, field: string, cells: string[], decimalMark = undefined) {
  const rows = await read(
    `name,${header}\n${cells.map((cell) => `Ada,"${cell}"\n`).join('')}`,
    {},
    decimalMark,
  );
  return rows.map((row) => row[field]);
}

const CLEAN = 'display_name,country,points\n"Zoë, Jr",NA,12.5\nAda,gb,\n';

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['with semicolons and decimal commas', 'display_name;country;points\nZoë, Jr;NA;12,5\nAda;gb;'],
  ['with tabs', 'display_name\tcountry\tpoints\nZoë, Jr\tNA\t12.5\nAda\tgb'],
  ['with a title and empty rows', `Players of 2027,,\n\n${CLEAN.replace('Ada', ',,\n\nAda')},,\n`],
  ['with a note that looks like a header', `Name,Spring cup\n${CLEAN}`],
  ['with its header repeated', CLEAN.replace('Ada', 'display_name,country,points\nAda')],
  ['with other columns and spellings', ' Points ,Note,COUNTRY,Display Name\n12.5,,NA, "Zoë, Jr" \n,x,gb,Ada'],
  ['with the usual stand-ins', 'id,Player,Nationality,Score\n1,"Zoë, Jr",Namibia,12.5\n2,Ada,UK,N/A'],
  [
    'with a stand-in beside the real header',
    'name,display_name,country,points\nx,"Zoë, Jr",NAM,12.5\ny,Ada,GBR,-',
  ],
])('reads a file %s', async (_name, content) => {
  expect(await read(content)).toMatchObject([
    { displayName: 'Zoë, Jr', country: 'na', points: 12.5, playerId: undefined },
    { displayName: 'Ada', country: 'gb', points: undefined, playerId: undefined },
  ]);
});

test('--column maps any header, and wins over the usual ones', async () => {
  const mapping = { points: 'rating', user_id: 'ID' };
  expect(await read('id,name,score,Rating\n7,Ada,1,2100', { mapping })).toMatchObject([
    { playerId: '7', points: 2100 },
  ]);
});

test.each([
  [
    ['12,345,678', '1,250.5', '1,250'],
    [12345678, 1250.5, 1250],
  ],
  [
    ['1.234.567', '1.250', '98,5'],
    [1234567, 1250, 98.5],
  ],
  [
    ['1,250', '0,125'],
    [1.25, 0.125],
  ],
  [
    ['83.410', '79.925'],
    [83.41, 79.925],
  ],
  [
    ['1 250', '1\u202F250,5', "1'250", '−3', '1,23,456', '1e3'],
    [1250, 1250.5, 1250, -3, 123456, 1000],
  ],
])('reads the numbers %j', async (cells, numbers) => {
  expect(await column('points', 'points', cells)).toEqual(numbers);
});

test('--decimal-mark settles what the file does not', async () => {
  expect(await column('points', 'points', ['1,250'], 'point')).toEqual([1250]);
  expect(await column('points', 'points', ['1,250'], 'comma')).toEqual([1.25]);
});

test('reads numbers as any locale writes them', async () => {
  const locales = {
    'en-US': 'point',
    'en-IN': 'point',
    'de-CH': 'point',
    'de-DE': 'comma',
    'fr-FR': 'comma',
    sv: 'comma',
  } as const;
  await fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...Object.entries(locales)), (thousandths, [locale, mark]) => {
      expect(readNumber((thousandths / 1000).toLocaleString(locale), mark)).toBe(thousandths / 1000);
    }),
    { seed: 1 },
  );
});

test.each([
  [
    ['NOR', 'GER', 'deu', 'SUI', 'UK', 'xk'],
    ['no', 'de', 'de', 'ch', 'gb', 'xk'],
  ],
  [
    ['South Korea', 'Türkiye', "cote d'ivoire", 'Deutschland', 'U.S.A.', 'Moldova'],
    ['kr', 'tr', 'ci', 'de', 'us', 'md'],
  ],
  [
    ['', 'N/A', 'Atlantis', 'XXX', 'constructor'],
    ['--', '--', '--', '--', '--'],
  ],
  [
    ['BRN', 'GER'],
    ['bh', 'de'],
  ],
  [
    ['BRN', 'DEU'],
    ['bn', 'de'],
  ],
])('reads the countries %j', async (cells, codes) => {
  expect(await column('country', 'country', cells)).toEqual(codes);
});

test('achieved_at orders the rows, with unknown times first', async () => {
  const cells = ['2027-01-02T10:00:00+01:00', '', '2027/01/02 08:30', '1798880000', '02.01.2027'];
  const times = ['2027-01-02T00:00Z', '2027-01-02T08:30Z', '2027-01-02T08:53:20Z', '2027-01-02T09:00Z'];
  expect(await column('Achieved at', 'achievedAt', cells)).toEqual([null, ...times.map(Date.parse)]);
});

test('long ids are kept whole', async () => {
  const ids = ['76561190000000001', '76561190000000100', '76561190000000200', '1e5'];
  expect(await column('user_id', 'playerId', ids)).toEqual(ids);
});

test('an escaped cell is no formula, and reads back exactly', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."'=+-@ a\t") }), (text) => {
      expect(escapeFormula(text)).not.toMatch(/^\s*[=+\-@\t]/);
      expect(unescapeFormula(escapeFormula(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

const BOARD = { isNamedBoard: true };

test.each([
  ['', {}, 'is empty'],
  ['who,land\nAda,gb', {}, /^The file has no column for display_name\. No line/],
  ['name,Rating\nAda,5', BOARD, /^The file has no column for points\. .* --column points=HEADER$/],
  ['name,score\nAda,5', { ...BOARD, subscores: ['laps'] }, 'no column for subscore_laps'],
  ['name,score,laps\nAda,5,', { ...BOARD, subscores: ['laps'] }, 'line 2: subscore_laps ""'],
  ['name,score\nAda,5', { mapping: { points: 'Rating' } }, 'no column "Rating"'],
  ['name,score\nAda,5', { mapping: { pints: 'score' } }, '--column pints is not one of'],
  ['display_name,country,country\nAda,gb,gb', {}, 'line 1: the header names country twice'],
  ['name,score,pts\nAda,1,2', {}, 'names points twice, as ["score","pts"]'],
  ['display_name,country,points\nAda,gb,1,234', {}, 'line 2: the row has more cells'],
  ['display_name,country,points\n\nAda,gb,"1,234"', {}, 'line 3: points "1,234" is ambiguous'],
  ['display_name;country;points\nAda;gb;1.234', {}, 'line 2: points "1.234" is ambiguous'],
  ['name,points\nAda,12 km', {}, 'line 2: points "12 km" must be a number'],
  ['display_name,country,points\nAda,gb,1e16', {}, 'line 2: points'],
  ['display_name,country,level\nAda,gb,1.5', {}, 'line 2: level'],
  ['name,country\nAda,BRN', {}, 'bn as an ISO code and bh as an Olympic one'],
  ['name,achieved_at\nAda,01/02/2027', {}, 'line 2: achieved_at'],
  ['name,achieved_at\nAda,2027-02-30', {}, 'line 2: achieved_at'],
  ['name,points\nAda,5\nTotal,5', {}, 'line 3: "Total" looks like a row of totals'],
  ['name,points\nAda,5\nExported on Monday', {}, 'line 3: the row has one cell'],
  ['name,points\n\u3164,5', {}, 'must have a visible character'],
  ['user_id,name\n7.65612E+16,Ada', {}, 'rounded by a spreadsheet'],
  [
    'user_id,name\n76561198012345600,A\n76561198054321900,B\n76561198011111100,C',
    {},
    'rounded by a spreadsheet',
  ],
  [Buffer.from('display_name,country\nZoë,gb', 'latin1'), {}, 'is not UTF-8'],
])('refuses %j', async (content, target, cause) => {
  await expect(read(content, target)).rejects.toThrow(cause);
});
