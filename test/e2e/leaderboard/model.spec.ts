import fc from 'fast-check';
import type { Client } from '../../support/client.js';
import { KEYS, playerToken } from '../../support/keys.js';
import { Stack } from '../../support/stack.js';
import { TestClock } from '../../support/test-clock.js';
import { country, id, IDS, path, writes } from './model-writes.js';
import { type GroupRow, NaiveModel, type Row } from './naive-model.js';
import { serveWithoutRedis, untilRedisServes } from './support.js';

const STEP_MS = 250;
/** What the comparisons have met, to show that the random steps reach it. */
const seen = new Set<string>();

const reads = fc.record({
  id,
  friends: fc.subarray(IDS, { minLength: 1 }),
  country: fc.option(country, { nil: undefined }),
  limit: fc.integer({ min: 1, max: 6 }),
  offset: fc.nat(8),
  season: fc.nat(),
});
type Reads = typeof reads extends fc.Arbitrary<infer Value> ? Value : never;

async function compareSeason(
  node: Client,
  board: string,
  rows: Row[],
  total: number,
  season: string,
  read: Reads,
) {
  const { id, friends, country, limit, offset } = read;
  const base = `/boards/${board}/entries`;
  const query = `?limit=${limit}&country=${country ?? ''}&season=${season}`;
  const list = rows
    .filter((row) => !country || row.country === country)
    .map((row) => (country ? row : { ...row, country_rank: undefined }));
  const get = async (url: string) => (await node.get(url)).body;

  async function walk(url: string, expected: object[]) {
    const pages = [await get(url)];
    while (pages.at(-1).next_cursor) pages.push(await get(`${url}&cursor=${pages.at(-1).next_cursor}`));
    expect(pages.flatMap((page) => page.entries)).toEqual(expected);
    if (pages[1]?.previous_cursor && pages[0].entries.length > 0)
      expect((await get(`${url}&cursor=${pages[1].previous_cursor}`)).entries).toEqual(pages[0].entries);
  }
  await walk(base + query, list);
  await walk(
    `${base}${query}&user_ids=${friends.map(path)}`,
    list.filter((row) => friends.includes(row.user_id)).map((row, group_rank) => ({ ...row, group_rank })),
  );

  const page = await get(`${base}${query}&offset=${offset}`);
  expect(page.entries).toEqual(
    list
      .filter((row) => (country ? row.country_rank! : row.rank) >= offset)
      .filter((row) => (country ? row.country_rank! : row.rank) < offset + limit),
  );
  if (!season) expect(page.total).toBe(list.length);

  const index = list.findIndex((row) => row.user_id === id);
  const start = Math.max(0, Math.min(index - Math.floor(limit / 2), list.length - limit));
  expect((await get(`${base}/${path(id)}/around${query}`)).entries).toEqual(
    index < 0 ? undefined : list.slice(start, start + limit),
  );

  const row = rows.find(({ user_id }) => user_id === id);
  const entry = row
    ? { ...row, percentile: (100 * (total - row.rank)) / total }
    : expect.objectContaining({ status: 404 });
  expect(await get(`${base}/${path(id)}?season=${season}`)).toEqual(entry);
}

async function compareGroups(
  node: Client,
  board: string,
  rows: GroupRow[] | undefined,
  season: string,
  { friends }: Reads,
) {
  for (const id of rows ? friends.slice(0, 3) : []) {
    const own = rows!.find(({ user_id }) => user_id === id);
    const entries = rows!
      .filter(({ group }) => group === own?.group)
      .map((row) => ({ ...row, country_rank: undefined }));
    expect((await node.get(`/boards/${board}/entries/${path(id)}/group?season=${season}`)).body).toEqual(
      own
        ? { season: expect.any(Number), tier: own.tier, group: own.group, entries }
        : expect.objectContaining({ status: 404 }),
    );
    for (const { tier, zone } of entries) seen.add(tier!).add(`${zone}${season ? ' in the past' : ''}`);
  }
}

async function compareEntriesOfPlayer(node: Client, model: NaiveModel, { id }: Reads) {
  const entries = [...model.boards.keys()].sort().flatMap((board) => {
    const rows = model.rows(board);
    const row = rows.find(({ user_id }) => user_id === id);
    const [season, total] = [model.boards.get(board)!.closed.length + 1, rows.length];
    return row ? { ...row, board, season, total, percentile: (100 * (total - row.rank)) / total } : [];
  });
  const visible = entries.filter(({ board }) => !model.boards.get(board)!.rules.readers);
  for (const [reader, expected] of [
    [node, entries],
    [node.as(playerToken('onlooker')), visible],
  ] as const)
    expect((await reader.get(`/players/${path(id)}/entries`)).body.entries).toEqual(
      model.players.has(id) ? expected : undefined,
    );
  if (visible.length < entries.length) seen.add('hidden');
  for (const field of ['subscores', 'attempts']) if (entries.some((entry) => entry[field])) seen.add(field);
}

async function compare(node: Client, model: NaiveModel, read: Reads) {
  const boards = [...model.boards].sort(([a], [b]) => a.localeCompare(b));
  expect((await node.get('/boards')).body).toMatchObject(
    boards.map(([board, { rules, closed }]) => ({
      board,
      order: rules.order,
      season: closed.length + 1,
      total: model.rows(board).length,
    })),
  );
  for (const [board, { closed }] of boards) {
    await compareSeason(node, board, model.rows(board), model.rows(board).length, '', read);
    await compareGroups(node, board, model.groupRows(board), '', read);
    const season = closed.length - (read.season % Math.min(3, closed.length));
    if (!season) continue;
    const { rows, total, groupRows } = closed[season - 1];
    await compareSeason(node, board, model.shown(rows), total, `${season}`, read);
    await compareGroups(node, board, groupRows && model.shown(groupRows), `${season}`, read);
  }
  await compareEntriesOfPlayer(node, model, read);
  const global = model.rows('global').map(({ user_id, display_name, country, score, rank }) => ({
    user_id,
    display_name,
    country,
    points: score,
    rank,
  }));
  expect((await node.get('/leaderboard')).body).toEqual(global);
  const player = model.players.get(read.id);
  const rank = global.find((row) => row.user_id === read.id)?.rank ?? null;
  expect((await node.get(`/user/profile/${path(read.id)}`)).body).toMatchObject(
    player ? { rank, level: player.level } : { status: 404 },
  );
}

test('random operations agree with a naive model, through both stores and across rebuilds', async () => {
  const stack = await Stack.start({ ...KEYS, SYNC_INTERVAL_MS: '200' });
  try {
    const clock = new TestClock(stack.folder);
    const [withRedis, withoutRedis] = await Promise.all([
      stack.serve(clock.settings),
      serveWithoutRedis(stack, clock.settings),
    ]);
    const now = () => new Date(clock['now']).toISOString();
    const model = new NaiveModel(now());
    const rounds = await fc.sample(fc.tuple(fc.array(writes, { minLength: 30, maxLength: 30 }), reads), {
      seed: 2027,
      numRuns: 28,
      unbiased: true,
    });
    for (const [round, [steps, read]] of rounds.entries()) {
      for (const step of steps) {
        clock.advance(STEP_MS);
        model.advanceTo(now());
        await step(round % 3 === 1 ? withoutRedis : withRedis, model);
      }
      if (round % 7 === 3) await stack.redis.flush();
      await untilRedisServes(withRedis);
      // A write, even a refused one, brings Redis up to the other node's writes at once.
      await withRedis.post('/score/submit', { user_id: 'nobody', score_worth: 1 });
      await Promise.all([compare(withRedis, model, read), compare(withoutRedis, model, read)]);
    }
    expect(await withRedis.metric('rostrum_leaderboard_reads_total', 'redis')).toBeGreaterThan(500);
    expect(await withoutRedis.metric('rostrum_leaderboard_reads_total', 'postgres')).toBeGreaterThan(500);
    expect([...seen]).toEqual(
      expect.arrayContaining([
        'gold',
        'promote',
        'demote',
        'demote in the past',
        'hidden',
        'subscores',
        'attempts',
      ]),
    );
    expect(await stack.run(['verify'])).toMatchObject({ code: 0 });
    expect(withRedis.log).not.toContain('"level":"error"');
  } finally {
    await stack.close();
  }
}, 240_000);
