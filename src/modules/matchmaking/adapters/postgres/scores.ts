import { serverWritesOnly } from '../../../../kernel/caller.js';
import type { AppError } from '../../../../kernel/errors.js';
import { type IdempotencyRecord, replay } from '../../../../kernel/idempotency.js';
import { LIMITS } from '../../../../kernel/limits.js';
import {
  findIdempotencyRecords,
  insertIdempotencyRecords,
} from '../../../../platform/postgres/idempotency-keys.js';
import type { RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { Score, ScoreResults } from '../../application/ports/competitions.js';
import type { Competition } from '../../domain/competition.js';
import { notSeated, otherCompetition, scoreOutOfBounds, totalOverflow } from '../../domain/errors.js';
import type { CompetitionRules } from '../../domain/queue.js';
import { COMPETITION, jsonRows } from './rows.js';

/** Who may score in a competition whose queue was not defined. */
type Writers = CompetitionRules['writers'];

const serverOnly = (): AppError => serverWritesOnly('in this competition');

/** By the outcomes of `record_competition_scores`. */
const REFUSALS = {
  counted: () => undefined,
  never_seated: ({ isFromPlayer }, writers) =>
    isFromPlayer && writers === 'server' ? serverOnly() : notSeated(),
  not_seated: notSeated,
  server_only: serverOnly,
  other_competition: otherCompetition,
  below: ({ playerId }) => scoreOutOfBounds('below', playerId),
  above: ({ playerId }) => scoreOutOfBounds('above', playerId),
  overflow: totalOverflow,
} satisfies Record<string, (score: Score, writers: Writers) => AppError | undefined>;

/**
 * Adds only the first score with each key, and only a counted score uses up its key. It takes one statement, and one
 * before it if there are keys to look up. The write fails on the key's index if another node has used one meanwhile.
 */
export async function addScores(
  db: RawDb,
  scores: readonly Score[],
  writers: Writers,
): Promise<ScoreResults> {
  const stored = await findIdempotencyRecords(
    db,
    scores.flatMap(({ idempotency }) => idempotency?.key ?? []),
  );
  const firstByKey = new Map<string, Score>();
  const fresh = scores.filter((score) => {
    const key = score.idempotency?.key;
    return (
      key === undefined || (!stored.has(key) && firstByKey.getOrInsertComputed(key, () => score) === score)
    );
  });
  const { refusals, changed } = await record(db, fresh, writers);
  if (fresh.length === scores.length) return { refusals, changed };

  const refusalOf = new Map(fresh.map((score, index) => [score, refusals[index]]));
  const answers = new Map<string, IdempotencyRecord<AppError | undefined>>();
  for (const [key, first] of stored) answers.set(key, { ...first, outcome: undefined });
  for (const [score, outcome] of refusalOf) {
    if (score.idempotency) answers.set(score.idempotency.key, { ...score.idempotency, outcome });
  }
  const answerTo = (score: Score): AppError | undefined => {
    const first = score.idempotency && answers.get(score.idempotency.key);
    return first ? replay(first, score.idempotency) : refusalOf.get(score);
  };
  return { changed, refusals: scores.map(answerTo) };
}

async function record(db: RawDb, scores: readonly Score[], writers: Writers): Promise<ScoreResults> {
  if (scores.length === 0) return { refusals: [], changed: [] };
  const [{ result }] = await db.$queryRaw<[{ result: string }]>`
    WITH recorded AS (
      SELECT * FROM record_competition_scores(${scores.map(({ playerId }) => playerId)}::text[],
        ${scores.map(({ amount }) => amount)}::bigint[],
        ${scores.map(({ competitionId }) => competitionId ?? null)}::uuid[],
        ${scores.map(({ isFromPlayer }) => Number(isFromPlayer))}::boolean[],
        ${writers}::text, ${String(LIMITS.score)}::bigint))
      ${useKeysOf(scores)}
    SELECT json_build_array(outcomes, ${jsonRows(Prisma.sql`SELECT ${COMPETITION} FROM unnest(changed) c`)})::text
      AS result
    FROM recorded`;
  const [outcomes, changed] = JSON.parse(result) as [(keyof typeof REFUSALS)[], Competition[]];
  return {
    refusals: outcomes.map((outcome, index) => REFUSALS[outcome](scores[index] as Score, writers)),
    changed,
  };
}

/** Keys are stored in a fixed order, so that two batches cannot each wait for a key of the other's. */
function useKeysOf(scores: readonly Score[]): Prisma.Sql {
  const records = scores
    .flatMap(({ idempotency }, index) =>
      idempotency ? { ...idempotency, outcome: 1, scorePlace: index + 1 } : [],
    )
    .sort((one, other) => (one.key < other.key ? -1 : 1));
  if (records.length === 0) return Prisma.empty;
  const wasCounted = Prisma.sql`
    (${records.map(({ scorePlace }) => scorePlace)}::integer[])[r.place]
      = ANY ((SELECT array_positions(outcomes, 'counted') FROM recorded)::integer[])`;
  return Prisma.sql`, used AS (${insertIdempotencyRecords(records, wasCounted)})`;
}
