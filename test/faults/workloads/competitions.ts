import { amountOf, declareRecords, DIGITS, type History, type Span, type Write } from '../history.js';
import { get, type Player, post, spanOf, writeOf } from '../player.js';
import { read, type Workload } from './workload.js';

const COMPETITION_MS = 3000;
const LATE_JOIN_PERCENT = 2;
/** A late seat may be in a competition that began this long before the player's last one ended. */
const LATE_JOIN_MS = (COMPETITION_MS * LATE_JOIN_PERCENT) / 100;

interface Competition extends Span {
  id: string;
  standings: { player_id: string; score: number }[];
}

const recordsOf = declareRecords('competitions', () => ({
  joins: [] as (Write & { playerId: string; competitionId?: string })[],
  played: [] as Competition[],
}));

async function join(player: Player, playerId: string) {
  const answer = await player.send(
    post(`/leaderboard/join?player_id=${playerId}`, undefined, [200, 202, 409]),
  );
  recordsOf(player.history).joins.push({
    ...writeOf(answer),
    playerId,
    competitionId: answer.body?.leaderboard_id,
  });
}

/** One player who scores, and joins twice at once whenever that is refused. */
async function compete(player: Player) {
  const id = player.newId();
  const counter = `competition ${id}`;
  for (let digit = 0; digit < DIGITS && !player.isStopped; digit++) {
    const request = post('/leaderboard/score', { player_id: id, score: amountOf(digit) }, [200, 409]);
    const scored = await (player.random.oneIn(2)
      ? player.send(request)
      : player.insist({ ...request, headers: { 'idempotency-key': player.newId() } }));
    player.history.additions.push({ ...writeOf(scored), counter, digit });
    if (scored.status === 409) await Promise.all([join(player, id), join(player, id)]);
    const seen = await player.send(get(`/leaderboard/player/${id}`));
    const row = seen.body?.leaderboard?.find(({ player_id }) => player_id === id);
    if (row)
      player.history.totalsRead.push({
        ...spanOf(seen),
        counter,
        scope: seen.body.leaderboard_id,
        total: row.score,
        mayBeLastCopy: true,
      });
    await player.think(120);
  }
}

function* checkSeats(history: History): Iterable<string> {
  const { joins, played } = recordsOf(history);
  const seats = played
    .flatMap((competition) => competition.standings.map(({ player_id }) => ({ ...competition, player_id })))
    .sort((one, other) => one.startedAt - other.startedAt);
  const seatsOf = Map.groupBy(seats, ({ player_id }) => player_id);
  for (const [playerId, held] of seatsOf) {
    if (held.slice(1).some(({ startedAt }, before) => startedAt < held[before].endedAt - LATE_JOIN_MS))
      yield `seats: ${playerId} had two at once`;
  }
  for (const { outcome, playerId, competitionId, startedAt } of joins) {
    const isSeated = seatsOf
      .get(playerId)
      ?.some(({ id, endedAt }) => (competitionId ? id === competitionId : endedAt > startedAt));
    if (outcome === 'acknowledged' && !isSeated) yield `seats: ${playerId} joined and got none`;
  }
}

export const competitions: Workload = {
  settings: {
    COMPETITION_SIZE: '3',
    COMPETITION_SECONDS: String(COMPETITION_MS / 1000),
    COMPETITION_LATE_JOIN_PERCENT: String(LATE_JOIN_PERCENT),
    MATCHMAKING_WAIT_SECONDS: '1',
  },
  routines: [compete, compete, compete, compete],

  async isSettled({ stack }) {
    const unfinished = await stack.postgres.query(`
      SELECT FROM competitions WHERE NOT is_final UNION ALL SELECT FROM entrants WHERE waiting_since IS NOT NULL`);
    return unfinished.length === 0;
  },

  async collect({ node, stack, history }) {
    const { final } = history;
    for (const { id, queue, started_at, ends_at } of await stack.postgres.query(
      'SELECT * FROM competitions',
    )) {
      const { leaderboard: standings } = await read(node, `/leaderboard/${id}`);
      final.dueEvents.push(
        { type: 'competition.started', key: { leaderboard_id: id } },
        { type: 'competition.finished', key: { leaderboard_id: id }, data: { leaderboard: standings } },
      );
      if (queue !== 'default') continue;
      recordsOf(history).played.push({
        id,
        standings,
        startedAt: started_at.getTime(),
        endedAt: ends_at.getTime(),
      });
      for (const { player_id, score } of standings)
        final.totals.push({ counter: `competition ${player_id}`, scope: id, total: score });
    }
  },

  checks: [checkSeats],
  tamperings: [
    [
      'seats',
      'a player sits twice',
      (history) => recordsOf(history).played.push({ ...recordsOf(history).played[0], id: 'x' }),
    ],
    ['seats', 'a ticket is dropped', (history) => (recordsOf(history).played = [])],
  ],
  writesIn: (history) => recordsOf(history).joins,
  summary: (history) => `${recordsOf(history).played.length} competitions`,
};
