import { Injectable } from '@nestjs/common';
import { retryKeyClashes } from '../../../../platform/postgres/key-clash.js';
import { KeyedPostgres, keyIs } from '../../../../platform/postgres/keyed-postgres.js';
import { Postgres, Prisma } from '../../../../platform/postgres/postgres.js';
import type { CompetitionStore, Score, ScoreResults } from '../../application/ports.js';
import type { Competition } from '../../domain/competition.js';
import { announce } from './competition-events.js';
import { COMPETITION, selectRows } from './rows.js';
import { addScores, addScoresOnce } from './scores.js';

@Injectable()
export class PrismaCompetitionStore implements CompetitionStore {
  constructor(
    private readonly postgres: Postgres,
    private readonly keyed: KeyedPostgres,
  ) {}

  async findByIds(ids: readonly string[]): Promise<Map<string, Competition>> {
    const query = Prisma.sql`SELECT ${COMPETITION} FROM competitions c WHERE c.id = ANY (${ids}::uuid[])`;
    const rows = await this.keyed.run((db) => selectRows<Competition>(db, query));
    return new Map(rows.map((row) => [row.id, row]));
  }

  async findVersions(ids: readonly string[]): Promise<[string, number][]> {
    const query = Prisma.sql`SELECT id, version FROM competitions WHERE id = ANY (${ids}::uuid[])`;
    const rows = await this.keyed.run((db) => selectRows<Pick<Competition, 'id' | 'version'>>(db, query));
    return rows.map(({ id, version }) => [id, version]);
  }

  async findByPlayers(playerIds: readonly string[]): Promise<Map<string, Competition>> {
    const query = Prisma.sql`
      SELECT e.player_id AS "foundBy", ${COMPETITION}
      FROM entrants e JOIN competitions c ON ${keyIs('c.id', 'e.competition_id')}
      WHERE e.player_id = ANY (${playerIds}::text[])`;
    const rows = await this.keyed.run((db) => selectRows<Competition & { foundBy: string }>(db, query));
    return new Map(rows.map((row) => [row.foundBy, row]));
  }

  addScores(scores: readonly Score[]): Promise<ScoreResults> {
    return scores.some(({ idempotency }) => idempotency)
      ? retryKeyClashes(() => this.keyed.transaction((db) => addScoresOnce(db, scores)))
      : this.keyed.run((db) => addScores(db, scores));
  }

  async findOverdueIds(limit: number): Promise<string[]> {
    const rows = await this.postgres.run(
      (db) => db.$queryRaw<{ id: string }[]>`
        SELECT id FROM competitions WHERE NOT is_finished AND ends_at <= now() ORDER BY ends_at LIMIT ${limit}`,
    );
    return rows.map(({ id }) => id);
  }

  finish(ids: readonly string[]): Promise<Competition[]> {
    return this.postgres.transaction(async (db) => {
      const finished = await selectRows<Competition>(
        db,
        Prisma.sql`SELECT ${COMPETITION} FROM finished c`,
        Prisma.sql`
          finished AS (
            UPDATE competitions SET is_finished = true, version = version + 1
            WHERE id = ANY (ARRAY(
              SELECT id FROM competitions
              WHERE id = ANY (${ids}::uuid[]) AND is_finished IS NOT TRUE AND ends_at <= now()
              ORDER BY id FOR NO KEY UPDATE))
            RETURNING *)`,
      );
      await announce(db, 'competition.finished', finished);
      return finished;
    });
  }
}
