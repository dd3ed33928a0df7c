import type { Client } from '../../support/client.js';
import { amountOf, declareRecords, DIGITS, type History } from '../history.js';
import { get, type Player, post, writeOf } from '../player.js';
import { read, type Workload } from './workload.js';

const BOARD = '/boards/league';
const TIERS = ['bronze', 'silver', 'gold'];
const [GROUP_SIZE, PROMOTE, DEMOTE] = [3, 1, 1];
const MEMBERS = Array.from({ length: 9 }, (_, n) => `member-${n}`);
const REWARDS = [
  { from: 0, to: 0, reward: { gems: 10 } },
  { from: 1, to: 1, tier: 'silver', reward: { gems: 1 } },
];

interface Row {
  user_id: string;
  score: number;
  tier: string;
  group: number;
}

const recordsOf = declareRecords('leagues', () => ({
  /** Each season's rows, best first. The last is still running. */
  seasons: [] as Row[][],
  /** The tier that an answer gave a player in a season. */
  tiersSeen: [] as { id: string; season: number; tier: string }[],
  rewards: [] as string[],
  /** A player's totals on the two boards that every result of theirs goes to. */
  pairs: [] as { id: string; totals: number[] }[],
  racers: [] as string[],
}));

async function playLeague(player: Player) {
  await player.think();
  const { body: board } = await player.send(get(BOARD));
  if (!board?.season) return;
  const { season } = board;
  const id = player.random.pick(MEMBERS);
  const score = { user_id: id, score: player.random.below(5), subscores: [player.random.below(3)], season };
  const { status, body } = await player.send(post(`${BOARD}/scores`, score, [200, 409]));
  if (status === 200) recordsOf(player.history).tiersSeen.push({ id, season, tier: body.tier });
  if (player.random.below(20) === 0) await player.send(post(`${BOARD}/seasons`, { season }, [201, 409]));
}

async function submitResults(player: Player) {
  await player.think();
  const id = player.newId();
  const created = await player.send(post('/user/create', { user_id: id, display_name: id }, [201]));
  if (created.status !== 201) return;
  recordsOf(player.history).racers.push(id);
  for (let digit = 0; digit < DIGITS && !player.isStopped; digit++) {
    const request = post('/scores', { user_id: id, boards: ['track', 'career'], score: amountOf(digit) });
    const keyed = { ...request, headers: { 'idempotency-key': player.newId() } };
    const write = writeOf(await (digit % 2 === 0 ? player.send(request) : player.insist(keyed)));
    player.history.additions.push({ ...write, counter: `track ${id}`, digit });
    await player.think();
  }
}

/** Each row with its rank in its group, and the size of that group. */
function placesIn(rows: Row[]) {
  return [...Map.groupBy(rows, ({ group }) => group).values()].flatMap((members) =>
    members.map((row, rank) => ({ ...row, rank, size: members.length })),
  );
}

function* checkTiers(history: History): Iterable<string> {
  const { seasons, tiersSeen } = recordsOf(history);
  const tiers = new Map<string, number>();
  for (const [index, rows] of seasons.entries()) {
    for (const { user_id, tier, rank, size } of placesIn(rows)) {
      const due = tiers.get(user_id) ?? 0;
      if (tier !== TIERS[due])
        yield `leagues: ${user_id} is ${tier} in season ${index + 1}, not ${TIERS[due]}`;
      if (size > GROUP_SIZE) yield `leagues: ${user_id} is in a group of ${size} in season ${index + 1}`;
      const isUp = rank < Math.ceil((PROMOTE * size) / GROUP_SIZE);
      const isDown = size - rank <= Math.floor((DEMOTE * size) / GROUP_SIZE);
      tiers.set(user_id, Math.max(0, Math.min(TIERS.length - 1, due + Number(isUp) - Number(isDown))));
    }
  }
  for (const { id, season, tier } of tiersSeen) {
    if (seasons[season - 1]?.find(({ user_id }) => user_id === id)?.tier !== tier)
      yield `leagues: ${id} was answered ${tier} in season ${season}, but did not end there`;
  }
}

function* checkRewards(history: History): Iterable<string> {
  const { seasons, rewards } = recordsOf(history);
  const due = seasons.slice(0, -1).flatMap((rows, index) =>
    placesIn(rows).flatMap(({ user_id, tier, rank }) => {
      const gems = rank === 0 ? 10 : rank === 1 && tier === 'silver' ? 1 : 0;
      return gems ? `${user_id} ${index + 1} ${gems}` : [];
    }),
  );
  for (const reward of new Set([...due, ...rewards])) {
    const [owed, paid] = [due, rewards].map((list) => list.filter((other) => other === reward).length);
    if (owed !== paid) yield `season rewards: "${reward}" was owed ${owed} times and paid ${paid}`;
  }
}

function* checkResults(history: History): Iterable<string> {
  for (const { id, totals } of recordsOf(history).pairs)
    if (totals[0] !== totals[1])
      yield `results: ${id} has ${totals.join(' and ')} on boards that got the same results`;
}

async function rewardsOf(node: Client, id: string): Promise<string[]> {
  const { rewards } = await read(node, `/players/${id}/rewards?limit=1000`);
  return rewards.map(({ source, reward }) => `${id} ${source.season} ${reward.gems}`);
}

export const leagues: Workload = {
  async prepare(node) {
    const league = { tiers: TIERS, group_size: GROUP_SIZE, promote: PROMOTE, demote: DEMOTE };
    await node.put(BOARD, { league, subscores: [{ name: 'time', order: 'asc' }], rewards: REWARDS });
    await Promise.all(['track', 'career'].map((board) => node.put(`/boards/${board}`)));
    await node.post('/user/create_multiple', {
      users: MEMBERS.map((id) => ({ user_id: id, display_name: id })),
    });
  },
  routines: [playLeague, playLeague, submitResults],

  async isSettled({ node, stack }) {
    const { season } = await read(node, BOARD);
    const [{ closed, unpaid }] = await stack.postgres.query(`
      SELECT (SELECT count(*)::integer FROM closed_seasons WHERE board->>'name' = 'league') AS closed,
             EXISTS (SELECT FROM tasks WHERE kind = 'pay-season-rewards') AS unpaid`);
    return closed === season - 1 && !unpaid;
  },

  async collect({ node, history }) {
    const records = recordsOf(history);
    for (let season = 1, current = (await read(node, BOARD)).season; season <= current; season++) {
      records.seasons.push((await read(node, `${BOARD}/entries?season=${season}`)).entries);
      if (season < current)
        history.final.dueEvents.push({ type: 'season.closed', key: { board: 'league', season } });
    }
    records.rewards = (await Promise.all(MEMBERS.map((id) => rewardsOf(node, id)))).flat();
    for (const id of records.racers) {
      const { entries } = await read(node, `/players/${id}/entries`);
      const totals = ['track', 'career'].map(
        (name) => entries.find(({ board }) => board === name)?.score ?? 0,
      );
      records.pairs.push({ id, totals });
      history.final.totals.push({ counter: `track ${id}`, scope: 'track', total: totals[0] });
    }
  },

  comparedPaths: [`${BOARD}/entries`, '/boards/track/entries?limit=1000', `/players/${MEMBERS[0]}/entries`],
  checks: [checkTiers, checkRewards, checkResults],
  tamperings: [
    [
      'leagues',
      'a player starts above the lowest tier',
      (history) => (recordsOf(history).seasons.flat()[0].tier = 'silver'),
    ],
    [
      'season rewards',
      'a reward is paid twice',
      (history) => recordsOf(history).rewards.push(recordsOf(history).rewards[0]),
    ],
    ['results', 'a result reaches one board only', (history) => recordsOf(history).pairs[0].totals[1]++],
  ],
  summary: (history) =>
    `${recordsOf(history).seasons.length - 1} league seasons, ${recordsOf(history).rewards.length} season rewards`,
};
