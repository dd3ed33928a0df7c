import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSigner } from 'fast-jwt';
import pg from 'pg';
import { eventually } from '../../test/support/eventually.js';
import { freePort } from '../../test/support/scratch.js';
import type { Stack } from '../../test/support/stack.js';
import { BOARD } from '../leaderboard/named-board.js';

const DATABASE = 'nakama';
const SESSION_KEY = 'session-key-for-the-benchmark';
/** Players write their own scores, which add up, and every entry has a rank. */
const MODULE = `require("nakama").leaderboard_create("${BOARD}", false, "desc", "incr", nil, {}, true)`;

const sign = createSigner({ key: SESSION_KEY, algorithm: 'HS256' });

export function sessionOf(id: string): string {
  return sign({ tid: randomUUID(), uid: id, usn: id, exp: Math.floor(Date.now() / 1000) + 3600 });
}

/** A Nakama with its default settings, on a database of its own in the stack's Postgres. */
export class Nakama {
  private readonly folder: string;

  constructor(
    private readonly program: string,
    private readonly stack: Stack,
  ) {
    this.folder = join(stack.folder, DATABASE);
  }

  /** Gives each player an account and an entry. */
  async seed(ids: readonly string[]): Promise<void> {
    const { postgres } = this.stack;
    mkdirSync(join(this.folder, 'modules'), { recursive: true });
    writeFileSync(join(this.folder, 'modules/board.lua'), MODULE);
    await postgres.query(`CREATE DATABASE ${DATABASE}`);
    execFileSync(this.program, ['migrate', 'up', '--database.address', addressIn(postgres.url)]);
    await this.serve(postgres.url, async () => {
      await this.query('INSERT INTO users (id, username) SELECT id::uuid, id FROM unnest($1::text[]) AS id', [
        ids,
      ]);
      await this.query(
        `INSERT INTO leaderboard_record (leaderboard_id, owner_id, username, score)
         SELECT $1, id::uuid, id, random() * 1e6 FROM unnest($2::text[]) AS id`,
        [BOARD, ids],
      );
      await this.query('VACUUM ANALYZE');
    });
  }

  /** Runs `work` on a server that listens on loopback and sends no telemetry. */
  async serve(postgresUrl: string, work: (url: string) => Promise<void>): Promise<void> {
    const port = await freePort();
    const settings = {
      data_dir: this.folder,
      'database.address': addressIn(postgresUrl),
      'logger.level': 'error',
      'session.encryption_key': SESSION_KEY,
      'socket.address': '127.0.0.1',
      'socket.port': port,
      'console.address': '127.0.0.1',
      'console.port': await freePort(),
    };
    const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    const server = spawn(this.program, flags, { env: { NAKAMA_TELEMETRY: '0' }, stdio: 'ignore' });
    const exited = once(server, 'exit');
    const url = `http://127.0.0.1:${port}`;
    try {
      await eventually(async () => assert((await fetch(`${url}/healthcheck`)).ok, 'Nakama did not start'));
      await work(url);
    } finally {
      server.kill('SIGKILL');
      await exited;
    }
  }

  private async query(sql: string, values?: unknown[]): Promise<void> {
    const client = new pg.Client(addressIn(this.stack.postgres.url));
    await client.connect();
    await client.query(sql, values).finally(() => client.end());
  }
}

function addressIn(postgresUrl: string): string {
  return new URL(`/${DATABASE}?sslmode=disable`, postgresUrl).href;
}
