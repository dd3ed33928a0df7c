import { getOrCreate } from '../../../../kernel/collections.js';
import type { AppError } from '../../../../kernel/errors.js';
import { type Idempotency, type IdempotencyRecord, replay } from '../../../../kernel/idempotency.js';
import { LIMITS } from '../../../../kernel/limits.js';
import {
  findIdempotencyRecords,
  insertIdempotencyRecords,
} from '../../../../platform/postgres/idempotency-keys.js';
import type { RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { Score, ScoreResults } from '../../application/ports.js';
import type { Competition } from '../../domain/competition.js';
import { notSeated, totalOverflow } from '../../domain/errors.js';
import { COMPETITION, jsonRows } from './rows.js';

const REFUSALS = { counted: () => undefined, not_seated: notSeated, overflow: totalOverflow };

/** One statement, whatever the number of scores. */
export async function addScores(db: RawDb, scores: readonly Score[]): Promise<ScoreResults> {
  if (scores.length === 0) return { refusals: [], changed: [] };
  const playerIds = scores.map(({ playerId }) => playerId);
  const amounts = scores.map(({ amount }) => amount);
  const [{ result }] = await db.$queryRaw<[{ result: string }]>`
    SELECT json_build_array(outcomes, ${jsonRows(Prisma.sql`SELECT ${COMPETITION} FROM unnest(changed) c`)})::text
      AS result
    FROM add_competition_scores(${playerIds}::text[], ${amounts}::bigint[], ${String(LIMITS.score)}::bigint)`;
  const [outcomes, changed] = JSON.parse(result) as [(keyof typeof REFUSALS)[], Competition[]];
  return { refusals: outcomes.map((outcome) => REFUSALS[outcome]()), changed };
}

/**
 * Adds only the first score with each key, and only a counted score uses up its key. `db` is a transaction,
 * which fails on the key's index if another node has used one of the keys meanwhile.
 */
export async function addScoresOnce(db: RawDb, scores: readonly Score[]): Promise<ScoreResults> {
  const keys = scores.flatMap(({ idempotency }) => idempotency?.key ?? []);
  const stored = await findIdempotencyRecords<'counted'>(db, keys);
  const firstByKey = new Map<string, Score>();
  const fresh = scores.filter((score) => {
    const key = score.idempotency?.key;
    return key === undefined || (!stored.has(key) && getOrCreate(firstByKey, key, () => score) === score);
  });
  const { refusals, changed } = await addScores(db, fresh);
  const refusalOf = new Map(fresh.map((score, index) => [score, refusals[index]]));

  const answers = new Map<string, IdempotencyRecord<AppError | 'counted'>>(stored);
  for (const [key, score] of firstByKey) {
    answers.set(key, { ...(score.idempotency as Idempotency), outcome: refusalOf.get(score) ?? 'counted' });
  }
  const used = [...answers.values()].filter(({ key, outcome }) => outcome === 'counted' && !stored.has(key));
  // In a fixed order, so that two batches cannot each wait for a key of the other's.
  await db.$executeRaw(insertIdempotencyRecords(used.sort((one, other) => (one.key < other.key ? -1 : 1))));

  return {
    changed,
    refusals: scores.map((score) => {
      const first = score.idempotency && answers.get(score.idempotency.key);
      const outcome = first ? replay(first, score.idempotency) : refusalOf.get(score);
      return outcome === 'counted' ? undefined : outcome;
    }),
  };
}
