import { declareRecords, type History, type Write } from '../history.js';
import { type Player, post, writeOf } from '../player.js';
import { read, type Workload } from './workload.js';

/** Each round is a campaign whose three caps all bind: 4 players want 3 codes each. */
const RULES = { reward: { gems: 5 }, per_player: 2, max_redemptions: 6 };
const CODES = 3;
const MAX_USES = 3;
const PLAYERS = 4;

interface Redemption {
  campaign: string;
  code: string;
  userId: string;
}

const recordsOf = declareRecords('campaigns', () => ({
  names: [] as string[],
  calls: [] as (Write & Redemption & { isFirst: boolean })[],
  final: {
    redemptions: [] as Redemption[],
    counts: {} as Record<string, number>,
    rewards: [] as Omit<Redemption, 'code'>[],
    events: [] as { userId: string }[],
  },
}));

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const codesOf = (campaign: string) => range(CODES).map((index) => `${campaign}-code-${index}`);
const playersOf = (campaign: string) => range(PLAYERS).map((index) => `${campaign}-fan-${index}`);
const nameOf = ({ code, userId }: Redemption) => `${code} for ${userId}`;

async function runCampaign(player: Player) {
  const { names } = recordsOf(player.history);
  const campaign = `drop${names.length}x`;
  const path = `/campaigns/${campaign}`;
  const defined = await player.insist({ method: 'PUT', path, body: RULES, expected: [200, 201] });
  if (writeOf(defined).outcome !== 'acknowledged') return;
  names.push(campaign);
  for (const code of codesOf(campaign))
    await player.insist(post(`${path}/codes`, { code, max_uses: MAX_USES }, [201, 409]));
  const wishes = codesOf(campaign).flatMap((code) =>
    playersOf(campaign).map((userId) => ({ campaign, code, userId })),
  );
  // Each is sent from two devices, which retry under their own keys.
  await Promise.all([...wishes, ...wishes].map((wish) => redeem(player, wish)));
  await player.think(700);
}

async function redeem(player: Player, wish: Redemption) {
  const answer = await player.insist({
    ...post('/tokens/redeem', { token: wish.code, user_id: wish.userId }, [200, 404, 409]),
    headers: { 'idempotency-key': player.newId() },
  });
  recordsOf(player.history).calls.push({ ...writeOf(answer), ...wish, isFirst: answer.body?.first === true });
}

function* checkCaps(history: History): Iterable<string> {
  const { redemptions, counts } = recordsOf(history).final;
  const caps = { code: MAX_USES, userId: RULES.per_player, campaign: RULES.max_redemptions };
  for (const [field, cap] of Object.entries(caps))
    for (const [name, { length }] of Map.groupBy(redemptions, (redemption) => redemption[field]))
      if (length > cap) yield `cap: ${name} has ${length} redemptions`;
  for (const [name, count] of Object.entries(counts))
    if (count !== redemptions.filter(({ campaign }) => campaign === name).length)
      yield `cap: ${name} counts ${count} redemptions`;
}

function* checkGrants(history: History): Iterable<string> {
  const { calls, final } = recordsOf(history);
  const stored = Map.groupBy(final.redemptions, nameOf);
  for (const [name, tries] of Map.groupBy(calls, nameOf)) {
    const times = stored.get(name)?.length ?? 0;
    const firsts = tries.filter(({ isFirst }) => isFirst).length;
    const isKnown = tries.every(({ outcome }) => outcome !== 'unknown');
    if (times > 1 || firsts > times || (isKnown && firsts !== times))
      yield `grant: ${name} is stored ${times} times, and was first ${firsts} times`;
  }
}

function* checkFollowUps(history: History): Iterable<string> {
  const { redemptions, rewards, events } = recordsOf(history).final;
  const timesOf = (all: { userId: string }[], id: string) => all.filter(({ userId }) => userId === id).length;
  for (const [name, all] of Object.entries({ rewards, events }))
    for (const id of new Set([...redemptions, ...all].map(({ userId }) => userId)))
      if (timesOf(all, id) !== timesOf(redemptions, id)) yield `grant: ${id} has ${timesOf(all, id)} ${name}`;
}

export const campaigns: Workload = {
  routines: [runCampaign],

  async collect({ node, stack, history }) {
    const { names, final } = recordsOf(history);
    final.events = await stack.postgres.query(
      `SELECT data->>'user_id' AS "userId" FROM events WHERE type = 'token.redeemed' AND data->>'campaign' IS NOT NULL`,
    );
    for (const campaign of names) {
      final.counts[campaign] = (await read(node, `/campaigns/${campaign}`)).redemptions;
      for (const code of codesOf(campaign))
        for (const { user_id } of (await node.post('/tokens/inspect', { token: code })).body.redemptions ??
          [])
          final.redemptions.push({ campaign, code, userId: user_id });
      for (const userId of playersOf(campaign))
        for (const { source } of (await read(node, `/players/${userId}/rewards`)).rewards)
          final.rewards.push({ campaign: source.campaign, userId });
    }
  },

  checks: [checkCaps, checkGrants, checkFollowUps],
  tamperings: [
    [
      'cap',
      'a shared code is used too often',
      (history) => {
        const { redemptions } = recordsOf(history).final;
        redemptions.push(
          ...range(MAX_USES).map((index) => ({ ...redemptions[0], userId: `extra-${index}` })),
        );
      },
    ],
    ['grant', 'a redemption has no event', (history) => recordsOf(history).final.events.pop()],
    ['grant', 'a redemption has no reward', (history) => recordsOf(history).final.rewards.pop()],
    [
      'grant',
      'every retry is first',
      (history) => recordsOf(history).calls.forEach((call) => (call.isFirst = true)),
    ],
  ],
  writesIn: (history) => recordsOf(history).calls,
  summary: (history) => `${recordsOf(history).final.redemptions.length} campaign redemptions`,
};
