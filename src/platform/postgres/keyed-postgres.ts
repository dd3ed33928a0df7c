import { Injectable } from '@nestjs/common';
import type pg from 'pg';
import { Pipeline } from './pipeline.js';
import { PostgresPools } from './pools.js';
import { Prisma } from './postgres.js';

type Statement = [query: TemplateStringsArray | Prisma.Sql, ...values: unknown[]];

/** The raw part of Prisma's client, so that a statement is written once for both. */
export interface RawDb {
  $queryRaw<Rows>(...statement: Statement): Promise<Rows>;
  $executeRaw(...statement: Statement): Promise<number>;
}

export interface KeyedTransaction extends RawDb {
  /** Runs the last statement and commits, in one round trip. */
  commitWith(statement: Prisma.Sql): Promise<void>;
}

const statementNames = new Map<string, string>();

/**
 * For the statements of hot batches, which must reach every row by a key. Each is planned once per connection and
 * sent by `pg` alone: planning and Prisma's conversions took longer than running it. A `bigint` comes back as text.
 */
@Injectable()
export class KeyedPostgres {
  constructor(private readonly pools: PostgresPools) {}

  /** Each statement commits by itself. */
  run<T>(work: (db: RawDb) => Promise<T>): Promise<T> {
    return this.pools.guard(() => work(rawDbOn(this.pools.keyed)));
  }

  /** Gives a `run` whose statements share one connection, and are run in the order that they were sent. */
  pipeline(): KeyedPostgres['run'] {
    const pipeline = new Pipeline(this.pools.keyed);
    return (work) => this.pools.guard(() => pipeline.use((client) => work(rawDbOn(client))));
  }

  /** For a walk along an index on behalf of a single request. */
  readPage<T>(work: (db: RawDb) => Promise<T>): Promise<T> {
    return this.pools.guard(() => work(rawDbOn(this.pools.pages)));
  }

  transaction<T>(work: (db: KeyedTransaction) => Promise<T>): Promise<T> {
    return this.pools.guard(async () => {
      const client = await this.pools.keyed.connect();
      const db = rawDbOn(client);
      let isCommitted = false;
      const commit = async (): Promise<void> => {
        isCommitted ||= (await client.query('COMMIT')).command === 'COMMIT';
        if (!isCommitted) throw new Error('A transaction went on after a failed statement');
      };
      const commitWith = async (statement: Prisma.Sql): Promise<void> => {
        const outcomes = await Promise.allSettled([db.$executeRaw(statement), commit()]);
        for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      };
      try {
        // The first statement shares a round trip with BEGIN.
        const [, result] = await Promise.all([client.query('BEGIN'), work({ ...db, commitWith })]);
        await commit();
        return result;
      } finally {
        // Closing the connection rolls back, and waits for nothing.
        client.release(!isCommitted);
      }
    });
  }
}

/**
 * Joins a batch to a table by the table's key. Given a plain `=`, a plan made while the table is small may walk its
 * whole index instead, and go on doing so as it grows.
 */
export function keyIs(column: string, value: string): Prisma.Sql {
  return Prisma.raw(`${column} = ANY (ARRAY[${value}])`);
}

function rawDbOn(connection: pg.Pool | pg.PoolClient): RawDb {
  const send = ([query, ...rest]: Statement): Promise<pg.QueryResult> => {
    const { text, values } = query instanceof Prisma.Sql ? query : Prisma.sql(query, ...rest);
    const name = statementNames.getOrInsertComputed(text, () => `rostrum_${statementNames.size}`);
    return connection.query({ name, text, values: values.map(withNumbersJoined) });
  };
  return {
    $queryRaw: async <Rows>(...statement: Statement) => (await send(statement)).rows as Rows,
    $executeRaw: async (...statement) => (await send(statement)).rowCount ?? 0,
  };
}

/** `pg` would quote and escape each number. */
function withNumbersJoined(value: unknown): unknown {
  return Array.isArray(value) && value.every((item) => typeof item === 'number')
    ? `{${value.join()}}`
    : value;
}
