import { keyIs, type RawDb } from '../../../../platform/postgres/keyed-postgres.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { LateSeats, Lobby, NewCompetition } from '../../application/ports.js';
import type { Competition } from '../../domain/competition.js';
import type { OpenCompetition } from '../../domain/open-seats.js';
import type { Ticket } from '../../domain/ticket.js';
import { announce } from './competition-events.js';
import { HAS_TICKET, selectRows, TICKET } from './rows.js';
import { addLateSeats, startCompetitions } from './seats.js';

const WAITING = Prisma.sql`SELECT ${TICKET} FROM entrants e WHERE e.joined_at IS NOT NULL`;
const LINE_ORDER = Prisma.sql`ORDER BY e.queue, e.level, e.country, e.player_id`;

/** The lobby, inside the transaction that holds its lock. */
export class PrismaLobby implements Lobby {
  private readonly time: Prisma.Sql;

  constructor(
    private readonly db: RawDb,
    readonly now: number,
  ) {
    this.time = Prisma.sql`${new Date(now)}::timestamptz`;
  }

  async enter(tickets: readonly Ticket[]): Promise<Map<string, Ticket | 'seated'>> {
    const held = await selectRows<Ticket | { playerId: string; joinedAt: null }>(
      this.db,
      Prisma.sql`
        SELECT ${TICKET} FROM (SELECT "playerId" FROM arrivals EXCEPT SELECT player_id FROM issued) refused
        JOIN entrants e ON ${keyIs('e.player_id', 'refused."playerId"')}`,
      Prisma.sql`
        arrivals AS (SELECT * FROM ${ticketRows(tickets)}),
        issued AS (
          INSERT INTO entrants AS e (player_id, queue, level, country, joined_at)
          SELECT "playerId", queue, level, country, to_timestamp("joinedAt" / 1000) FROM arrivals
          ON CONFLICT (player_id) DO UPDATE
          SET queue = excluded.queue, level = excluded.level, country = excluded.country,
            joined_at = greatest(excluded.joined_at, e.seated_until)
          WHERE e.joined_at IS NULL AND (e.seated_until IS NULL OR e.seated_until <= ${this.time})
          RETURNING player_id)`,
    );
    return new Map(held.map((row) => [row.playerId, row.joinedAt === null ? 'seated' : row]));
  }

  async withdraw(playerIds: readonly string[]): Promise<Set<string>> {
    const seated = await this.db.$queryRaw<{ player_id: string }[]>`
      WITH withdrawn AS (
        UPDATE entrants e SET joined_at = NULL WHERE e.player_id = ANY (${playerIds}::text[]) AND ${HAS_TICKET})
      SELECT player_id FROM entrants WHERE player_id = ANY (${playerIds}::text[]) AND seated_until > ${this.time}`;
    return new Set(seated.map((row) => row.player_id));
  }

  async findCompany(alike: readonly Ticket[], near: readonly Ticket[], count: number): Promise<Ticket[]> {
    const ownIds = alike.map(({ playerId }) => playerId);
    const others = Prisma.sql`${WAITING} AND e.queue = t.queue AND e.player_id NOT IN (SELECT id FROM own)`;
    return selectRows<Ticket>(
      this.db,
      Prisma.sql`
        SELECT found.* FROM (SELECT DISTINCT queue, level, country FROM ${ticketRows(alike)}) t, LATERAL (
          ${others} AND e.level = t.level AND e.country = t.country LIMIT ${count}) found
        UNION
        SELECT found.* FROM ${ticketRows(near)}, LATERAL (
          (${others} AND (e.level, e.country) > (t.level, t.country) ORDER BY e.level, e.country LIMIT ${count})
          UNION ALL
          (${others} AND (e.level, e.country) < (t.level, t.country)
            ORDER BY e.level DESC, e.country DESC LIMIT ${count})) found`,
      Prisma.sql`own AS (SELECT unnest(${ownIds}::text[]) AS id)`,
    );
  }

  async findPage(
    playerIds: readonly string[],
    after: Ticket | undefined,
    limit: number,
  ): Promise<[Ticket[], Ticket[]]> {
    const follows = after
      ? Prisma.sql`(e.queue, e.level, e.country, e.player_id) >
          (${after.queue}, ${after.level}::integer, ${after.country}, ${after.playerId})`
      : Prisma.sql`true`;
    const carried = Prisma.sql`
      SELECT ${TICKET} FROM entrants e WHERE e.player_id = ANY (${playerIds}::text[]) AND ${HAS_TICKET} ${LINE_ORDER}`;
    return [
      playerIds.length > 0 ? await selectRows(this.db, carried) : [],
      await selectRows(this.db, Prisma.sql`${WAITING} AND ${follows} ${LINE_ORDER} LIMIT ${limit}`),
    ];
  }

  findOpen(first: Ticket, last: Ticket, reach: number, since: number): Promise<OpenCompetition[]> {
    return selectRows(
      this.db,
      Prisma.sql`
        SELECT id, queue, lowest_level AS "lowestLevel", highest_level AS "highestLevel",
          capacity - cardinality(player_ids) AS "freeSeats"
        FROM competitions
        WHERE NOT is_finished AND cardinality(player_ids) < capacity
          AND started_at > ${new Date(since)}::timestamptz AND ends_at > ${this.time}
          AND (queue, lowest_level) >= (${first.queue}, ${first.level - reach}::bigint)
          AND (queue, lowest_level) <= (${last.queue}, ${last.level + reach}::bigint)`,
    );
  }

  async seat(started: readonly NewCompetition[], late: readonly LateSeats[]): Promise<Competition[]> {
    const joined = await addLateSeats(this.db, late, this.now);
    const begun = await startCompetitions(this.db, started, this.now);
    await announce(this.db, 'competition.started', begun);
    return [...joined, ...begun];
  }
}

function ticketRows(tickets: readonly Ticket[]): Prisma.Sql {
  return Prisma.sql`json_to_recordset(${JSON.stringify(tickets)}::json)
    AS t ("playerId" text, queue text, level integer, country text, "joinedAt" float8)`;
}
