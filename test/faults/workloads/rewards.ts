import type { Client } from '../../support/client.js';
import { declareRecords, type History, type Write } from '../history.js';
import { get, type Player, post, writeOf } from '../player.js';
import { read, type Workload } from './workload.js';

const BOARD = 'prizes';
const WINNERS = ['winner-0', 'winner-1', 'winner-2', 'winner-3'];
/** The last place earns nothing. */
const REWARDS = [
  { from: 0, to: 0, reward: { gems: 100 } },
  { from: 0, to: 2, reward: { gems: 10 } },
];

interface Reward {
  id: string;
  reward: { gems: number };
  source: { season: number };
  claimed_at: string | null;
}

const recordsOf = declareRecords('rewards', () => ({
  claims: [] as (Write & { id: string; isFirst: boolean })[],
  final: { earned: [] as string[], inboxes: [] as (Reward & { playerId: string })[] },
}));

const prizeOf = (playerId: string, season: number, gems: number) =>
  `${gems} gems for ${playerId} in season ${season}`;

async function playSeason(player: Player) {
  for (const user_id of WINNERS)
    await player.send(post(`/boards/${BOARD}/scores`, { user_id, score: player.random.below(100) }));
  await player.send(post(`/boards/${BOARD}/seasons`, undefined, [200, 201]));
  await player.think(800);
}

/** Two devices race for a reward, and each retries under its own key. */
async function claim(player: Player) {
  await player.think(100);
  const inbox = `/players/${player.random.pick(WINNERS)}/rewards`;
  const id = (await player.send(get(`${inbox}?claimed=false`))).body?.rewards?.[0]?.id;
  if (!id) return;
  await Promise.all(
    [player.newId(), player.newId()].map(async (key) => {
      const answer = await player.insist({
        ...post(`${inbox}/${id}/claim`),
        headers: { 'idempotency-key': key },
      });
      recordsOf(player.history).claims.push({ ...writeOf(answer), id, isFirst: answer.body?.first === true });
    }),
  );
}

async function closedSeasons(node: Client): Promise<number[]> {
  const { season } = await read(node, `/boards/${BOARD}`);
  return Array.from({ length: season - 1 }, (_, index) => index + 1);
}

function* checkRewards(history: History): Iterable<string> {
  const { claims, final } = recordsOf(history);
  const granted = Map.groupBy(final.inboxes, ({ playerId, source, reward }) =>
    prizeOf(playerId, source.season, reward.gems),
  );
  for (const prize of new Set([...final.earned, ...granted.keys()])) {
    const times = granted.get(prize)?.length ?? 0;
    if (times !== Number(final.earned.includes(prize))) yield `reward: ${prize} was granted ${times} times`;
  }
  for (const [id, calls] of Map.groupBy(claims, ({ id }) => id)) {
    const firsts = calls.filter(({ isFirst }) => isFirst).length;
    const answered = calls.filter(({ outcome }) => outcome === 'acknowledged').length;
    if (firsts > 1 || (firsts === 0 && answered === calls.length))
      yield `claim: ${id} was first ${firsts} times`;
    if (answered > 0 && !final.inboxes.find((reward) => reward.id === id)?.claimed_at)
      yield `claim: ${id} is not claimed`;
  }
}

export const rewards: Workload = {
  async prepare(node) {
    await node.put(`/boards/${BOARD}`, { rewards: REWARDS });
    for (const user_id of WINNERS)
      await node.post('/user/create', { user_id, display_name: user_id, country: 'gb' });
  },

  routines: [playSeason, claim],

  isSettled: async ({ stack }) =>
    (await stack.postgres.query(`SELECT FROM tasks WHERE run_at < now() + interval '1 minute'`)).length === 0,

  async collect({ node, history }) {
    const { final } = recordsOf(history);
    for (const season of await closedSeasons(node)) {
      history.final.dueEvents.push({ type: 'season.closed', key: { board: BOARD, season } });
      const { entries } = await read(node, `/boards/${BOARD}/entries?season=${season}&limit=3`);
      for (const { user_id, rank } of entries)
        final.earned.push(prizeOf(user_id, season, rank === 0 ? 100 : 10));
    }
    for (const playerId of WINNERS)
      for (const reward of (await read(node, `/players/${playerId}/rewards?limit=1000`)).rewards)
        final.inboxes.push({ ...reward, playerId });
  },

  checks: [checkRewards],
  tamperings: [
    ['reward', 'a reward is never granted', (history) => recordsOf(history).final.inboxes.pop()],
    [
      'reward',
      'a reward is granted twice',
      (history) => recordsOf(history).final.inboxes.push(recordsOf(history).final.inboxes[0]),
    ],
    [
      'claim',
      'two claims are first',
      (history) => recordsOf(history).claims.forEach((claim) => (claim.isFirst = true)),
    ],
  ],
  writesIn: (history) => recordsOf(history).claims,
  summary: (history) => `${recordsOf(history).final.inboxes.length} rewards`,
};
