import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../kernel/batcher.js';
import { Clock } from '../../../kernel/clock.js';
import { getOrCreate } from '../../../kernel/collections.js';
import { isUnavailable } from '../../../kernel/errors.js';
import type { Competition } from '../domain/competition.js';
import { competitionNotFound } from '../domain/errors.js';
import { holdsItsPlayers, type Snapshot, snapshotOf } from '../domain/snapshot.js';
import { CopyChecks } from './copy-checks.js';
import { Finishing } from './finishing.js';
import { CompetitionStore, StandingsCache } from './ports.js';

type Reader = Batcher<string, Snapshot | undefined>;
type Lookup = 'findByIds' | 'findByPlayers';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Reads competitions: a copy that is recent or has the original's version, else the original, which replaces it. */
@Injectable()
export class Standings {
  private readonly copiesById = this.copies('findByIds');
  private readonly copiesByPlayer = this.copies('findByPlayers');
  private readonly originalsById = this.originals('findByIds');
  private readonly originalsByPlayer = this.originals('findByPlayers');

  constructor(
    private readonly competitions: CompetitionStore,
    private readonly cache: StandingsCache,
    private readonly checks: CopyChecks,
    private readonly finishing: Finishing,
    private readonly clock: Clock,
  ) {}

  async ofCompetition(givenId: string): Promise<Snapshot> {
    const id = givenId.toLowerCase();
    if (!UUID.test(id)) throw competitionNotFound();
    const copy = await this.copiesById.submit(id);
    if (copy && this.checks.trusts(copy)) return copy;
    const snapshot = await orCopy(copy, this.confirmOrLoad(copy, this.originalsById, id));
    if (!snapshot) throw competitionNotFound();
    return snapshot;
  }

  /** The player's running competition, else their last one. */
  async ofPlayer(playerId: string): Promise<Snapshot | undefined> {
    const copy = await this.copiesByPlayer.submit(playerId);
    const running = copy && holdsItsPlayers(copy, this.clock.now()) ? copy : undefined;
    if (running && this.checks.trusts(running)) return running;
    return orCopy(copy, this.confirmOrLoad(running, this.originalsByPlayer, playerId));
  }

  private async confirmOrLoad(
    copy: Snapshot | undefined,
    originals: Reader,
    key: string,
  ): Promise<Snapshot | undefined> {
    return copy && (await this.checks.confirms(copy)) ? copy : originals.submit(key);
  }

  private copies(lookup: Lookup): Reader {
    return new Batcher({
      name: 'standings reads',
      keyOf: (key) => key,
      run: (keys) => this.cache[lookup](keys),
    });
  }

  private originals(lookup: Lookup): Reader {
    return new Batcher({
      name: 'standings loads',
      keyOf: (key) => key,
      run: (keys) => this.load(lookup, keys),
    });
  }

  private async load(lookup: Lookup, keys: string[]): Promise<(Snapshot | undefined)[]> {
    const checkedAt = this.clock.now();
    const found = await this.findSettled(lookup, keys);
    const copies = new Map<string, { snapshot: Snapshot; playerIds: string[] }>();
    const snapshots = keys.map((key) => {
      const competition = found.get(key);
      if (!competition) return undefined;
      const copy = getOrCreate(copies, competition.id, () => ({
        snapshot: snapshotOf(competition, checkedAt),
        playerIds: [],
      }));
      if (lookup === 'findByPlayers') copy.playerIds.push(key);
      return copy.snapshot;
    });
    void this.cache.keep([...copies.values()]);
    return snapshots;
  }

  /** A last score may still be committing as time runs out. Finishing waits for it, so what is read then is final. */
  private async findSettled(lookup: Lookup, keys: string[]): Promise<Map<string, Competition>> {
    const now = this.clock.now();
    const found = await this.competitions[lookup](keys);
    const overdue = [...found.values()].filter(({ isFinished, endsAt }) => !isFinished && endsAt <= now);
    if (overdue.length === 0) return found;
    await this.finishing.finish(overdue.map(({ id }) => id));
    return this.competitions[lookup](keys);
  }
}

/** While the store is out, nobody can write to it either, so an old copy is the best answer there is. */
function orCopy(
  copy: Snapshot | undefined,
  read: Promise<Snapshot | undefined>,
): Promise<Snapshot | undefined> {
  return read.catch((error: unknown) => {
    if (copy && isUnavailable(error) && error.code !== 'overloaded') return copy;
    throw error;
  });
}
