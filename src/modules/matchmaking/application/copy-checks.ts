import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../kernel/batcher.js';
import { Clock } from '../../../kernel/clock.js';
import { isCurrent, LEASE_MS, type Copy } from '../domain/copy.js';
import { CompetitionStore } from './ports/competitions.js';

type Check = Pick<Copy, 'version' | 'checkedAt'>;

/** Renews this node's trust in copies. Most have not changed, so it asks the store for their versions alone. */
@Injectable()
export class CopyChecks {
  /** The checks of the last one or two leases. */
  private newer = new Map<string, Check>();
  private older = new Map<string, Check>();
  private rotatedAt = 0;
  private readonly batcher = new Batcher<string, void>({
    name: 'standings checks',
    gathersWhileBusy: true,
    keyOf: (id) => id,
    run: (ids) => this.checkAll(ids),
  });

  constructor(
    private readonly competitions: CompetitionStore,
    private readonly clock: Clock,
  ) {}

  trusts(copy: Copy): boolean {
    const now = this.clock.now();
    if (isCurrent(copy, now)) return true;
    const check = this.newer.get(copy.id) ?? this.older.get(copy.id);
    return check?.version === copy.version && isCurrent(copy, now, check.checkedAt);
  }

  async confirms(copy: Copy): Promise<boolean> {
    await this.batcher.submit(copy.id);
    return this.trusts(copy);
  }

  private async checkAll(ids: string[]): Promise<void[]> {
    const checkedAt = this.clock.now();
    const versions = await this.competitions.findVersions(ids);
    if (Math.abs(checkedAt - this.rotatedAt) >= LEASE_MS)
      [this.older, this.newer, this.rotatedAt] = [this.newer, new Map<string, Check>(), checkedAt];
    for (const [id, version] of versions) this.newer.set(id, { version, checkedAt });
    return [];
  }
}
