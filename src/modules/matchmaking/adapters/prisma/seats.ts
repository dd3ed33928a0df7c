import { keyIs, type RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { LateSeats, NewCompetition } from '../../application/ports.js';
import { type Competition, FIRST_VERSION } from '../../domain/competition.js';
import { rangeOf, type Ticket } from '../../domain/ticket.js';
import { COMPETITION, HAS_TICKET, selectRows } from './rows.js';

export function startCompetitions(
  db: RawDb,
  started: readonly NewCompetition[],
  now: number,
): Promise<Competition[]> {
  const groups = started.map(({ tickets, ...competition }) => ({ ...competition, ...groupOf(tickets, now) }));
  return seat(
    db,
    groups,
    Prisma.sql`
      INSERT INTO competitions (id, queue, capacity, player_ids, scores, version, started_at, ends_at,
        lowest_level, highest_level, total_wait_ms)
      SELECT id, queue, capacity, "playerIds", zeros, ${FIRST_VERSION}::bigint, ${new Date(now)}::timestamptz,
        to_timestamp("endsAt" / 1000), "lowestLevel", "highestLevel", "waitMs"
      FROM groups
      RETURNING *`,
  );
}

/** Competitions are locked in the order of their ids, as everywhere. */
export function addLateSeats(db: RawDb, late: readonly LateSeats[], now: number): Promise<Competition[]> {
  const groups = late.map(({ competitionId, tickets }) => ({ id: competitionId, ...groupOf(tickets, now) }));
  return seat(
    db,
    groups,
    Prisma.sql`
      UPDATE competitions c
      SET player_ids = c.player_ids || g."playerIds", scores = c.scores || g.zeros, version = c.version + 1,
        lowest_level = least(c.lowest_level, g."lowestLevel"),
        highest_level = greatest(c.highest_level, g."highestLevel"),
        total_wait_ms = c.total_wait_ms + g."waitMs"
      FROM (
        SELECT groups.* FROM groups JOIN competitions locked ON ${keyIs('locked.id', 'groups.id')}
        WHERE locked.is_finished IS NOT TRUE ORDER BY groups.id FOR NO KEY UPDATE OF locked) g
      WHERE ${keyIs('c.id', 'g.id')}
      RETURNING c.*`,
  );
}

interface Group {
  readonly queue: string | undefined;
  readonly playerIds: readonly string[];
  readonly waitMs: number;
}

function groupOf(tickets: readonly Ticket[], now: number): Group {
  return {
    queue: tickets[0]?.queue,
    playerIds: tickets.map(({ playerId }) => playerId),
    waitMs: tickets.reduce((sum, { joinedAt }) => sum + now - joinedAt, 0),
    ...rangeOf(tickets),
  };
}

/** Runs `write` over `groups` and spends their tickets. A seat with no ticket to pay for it undoes the transaction. */
async function seat(db: RawDb, groups: readonly Group[], write: Prisma.Sql): Promise<Competition[]> {
  if (groups.length === 0) return [];
  const written = await selectRows<Competition & { ticketsSpent: number }>(
    db,
    Prisma.sql`SELECT ${COMPETITION}, (SELECT count(*) FROM spent) AS "ticketsSpent" FROM written c`,
    Prisma.sql`
      groups AS (
        SELECT *, array_fill(0::bigint, ARRAY[cardinality("playerIds")]) AS zeros
        FROM json_to_recordset(${JSON.stringify(groups)}::json) AS g (id uuid, queue text, capacity integer,
          "endsAt" float8, "playerIds" text[], "lowestLevel" integer, "highestLevel" integer, "waitMs" bigint)),
      written AS (${write}),
      spent AS (
        UPDATE entrants e SET joined_at = NULL, competition_id = written.id, seated_until = written.ends_at
        FROM written WHERE e.player_id = ANY (written.player_ids) AND ${HAS_TICKET}
        RETURNING 1)`,
  );
  const seats = groups.reduce((sum, { playerIds }) => sum + playerIds.length, 0);
  if (written[0]?.ticketsSpent !== seats)
    throw new Error('Tickets or competitions changed while seats were given');
  return written;
}
