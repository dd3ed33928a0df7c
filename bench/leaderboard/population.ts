import assert from 'node:assert/strict';
import { randomInt, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { playerToken } from '../../test/support/keys.js';
import type { TestNode } from '../../test/support/rostrum-process.js';
import type { Stack } from '../../test/support/stack.js';
import { type BenchRequest, Load } from '../harness/wrk.js';

export const COUNTRIES = 'us cn in br de jp gb fr kr tr ru ca mx id it es pl au nl se'.split(' ');
const REQUESTS = 100_000;
const MAX_ONLINE = 100_000;

export type Pick = (size: number) => number;
export const uniform: Pick = (size) => randomInt(size);
/** Zipf-like: the square root of the population makes half of the requests. */
export const skewed: Pick = (size) => Math.floor(size ** Math.random()) - 1;

/** Players with UUIDs and random points, new on every run. */
export class Population {
  readonly ids: string[];
  /** Those who make requests. */
  readonly online: string[];
  private readonly tokens = new Map<string, string>();

  constructor(size: number, mostOnline = MAX_ONLINE) {
    this.ids = Array.from({ length: size }, () => randomUUID());
    this.online = this.ids.filter((_id, n) => n % Math.ceil(size / mostOnline) === 0);
  }

  /** Returns the seconds that the command took. */
  async importInto(stack: Stack, board = 'global'): Promise<number> {
    const rows = this.ids.map(
      (id, n) => `${id},Player ${n},${COUNTRIES[skewed(COUNTRIES.length)]},${randomInt(1e6)}`,
    );
    const file = join(stack.folder, 'players.csv');
    writeFileSync(file, `user_id,display_name,country,points\n${rows.join('\n')}`);
    const start = performance.now();
    const { code, stderr } = await stack.run(['players', 'import', file, '--board', board]);
    assert.equal(code, 0, stderr);
    return (performance.now() - start) / 1000;
  }

  pick(pick = uniform): string {
    return this.online[pick(this.online.length)] as string;
  }

  /** Each request is made by a random player, with their own token unless it brings a credential. */
  requests(make: (id: string, n: number) => BenchRequest, pick = uniform, count = REQUESTS): BenchRequest[] {
    return Array.from({ length: count }, (_, n) => {
      const id = this.pick(pick);
      return { credential: this.tokenOf(id), ...make(id, n) };
    });
  }

  /** Each online player makes a first request, so that what follows is measured in the middle of their visit. */
  async arriveAt(node: TestNode): Promise<void> {
    const requests = this.online.map((id) => ({ path: `/user/profile/${id}`, credential: this.tokenOf(id) }));
    const load = new Load(node.url, requests);
    for (let left = requests.length; left > 0;) left -= (await load.run(64, 1)).answered;
    load.close();
  }

  private tokenOf(id: string): string {
    return this.tokens.getOrInsertComputed(id, () => playerToken(id));
  }
}
