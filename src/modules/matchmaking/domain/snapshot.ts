import { type Competition, standingsOf } from './competition.js';

/** The public form of a competition, the same in answers, streams and the event feed. */
export interface CompetitionDocument {
  leaderboard_id: string;
  ends_at: string;
  leaderboard: { player_id: string; score: number }[];
}

/** A competition at one version, serialised once for all who read it. */
export interface Snapshot extends Pick<Competition, 'id' | 'version' | 'endsAt' | 'isFinished'> {
  /** A moment at which this was the latest version. */
  readonly checkedAt: number;
  readonly json: string;
}

/** Writers replace the copies they outdate. This bounds how long one that they could not reach is served. */
export const LEASE_MS = 1500;

export function documentOf(competition: Competition): CompetitionDocument {
  return {
    leaderboard_id: competition.id,
    ends_at: new Date(competition.endsAt).toISOString(),
    leaderboard: standingsOf(competition).map(({ playerId, score }) => ({ player_id: playerId, score })),
  };
}

export function snapshotOf(competition: Competition, checkedAt: number): Snapshot {
  const { id, version, endsAt, isFinished } = competition;
  return { id, version, endsAt, isFinished, checkedAt, json: JSON.stringify(documentOf(competition)) };
}

/** Whether a copy may be served without asking for the original. */
export function isCurrent(copy: Snapshot, now: number, checkedAt: number = copy.checkedAt): boolean {
  return copy.isFinished || (now < copy.endsAt && Math.abs(now - checkedAt) < LEASE_MS);
}

/** Whether its players cannot have moved on to another competition, even by a clock that runs a little ahead. */
export function holdsItsPlayers({ isFinished, endsAt }: Snapshot, now: number): boolean {
  return !isFinished && now + LEASE_MS < endsAt;
}
