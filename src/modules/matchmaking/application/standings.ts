import { Injectable } from '@nestjs/common';
import { Batcher, type Requester } from '../../../kernel/batcher.js';
import { Clock } from '../../../kernel/clock.js';
import { isUnavailable } from '../../../kernel/errors.js';
import { finishIfOverdue } from '../domain/amendments.js';
import { type Competition, competitionIdFrom } from '../domain/competition.js';
import { type Copy, copyOf, holdsSeat } from '../domain/copy.js';
import { competitionNotFound } from '../domain/errors.js';
import { Amending } from './amending.js';
import { CopyChecks } from './copy-checks.js';
import { CompetitionStore } from './ports/competitions.js';
import { type CopyToKeep, StandingsCache } from './ports/copies.js';

type Reader<Found = Copy> = Batcher<string, Found | undefined>;
type Lookup = 'findByIds' | 'findByPlayers';

/** Reads competitions: a copy that is recent or has the original's version, else the original, which replaces it. */
@Injectable()
export class Standings {
  private readonly copiesById = readerOf('standings reads', (ids) => this.cache.findByIds(ids));
  private readonly copiesByPlayer = readerOf('standings reads', (ids) => this.cache.findByPlayers(ids));
  private readonly originalsById = readerOf('standings loads', (ids) => this.load('findByIds', ids));
  private readonly originalsByPlayer = readerOf('standings loads', (ids) => this.load('findByPlayers', ids));

  constructor(
    private readonly competitions: CompetitionStore,
    private readonly cache: StandingsCache,
    private readonly checks: CopyChecks,
    private readonly amending: Amending,
    private readonly clock: Clock,
  ) {}

  async ofCompetition(id: string, requester?: Requester): Promise<Copy> {
    const copy = await this.find(competitionIdFrom(id), requester);
    if (!copy) throw competitionNotFound();
    return copy;
  }

  async find(id: string, requester?: Requester): Promise<Copy | undefined> {
    const copy = await this.copiesById.submit(id, requester);
    if (copy && this.checks.trusts(copy)) return copy;
    return orCopy(copy, this.confirmOrLoad(copy, this.originalsById, id, requester));
  }

  /** The player's running competition, else their last one. */
  async ofPlayer(playerId: string, requester?: Requester): Promise<Copy | undefined> {
    const found = await this.copiesByPlayer.submit(playerId, requester);
    const running = found && holdsSeat(found.copy, found.seat, this.clock.now()) ? found.copy : undefined;
    if (running && this.checks.trusts(running)) return running;
    return orCopy(found?.copy, this.confirmOrLoad(running, this.originalsByPlayer, playerId, requester));
  }

  private async confirmOrLoad(
    copy: Copy | undefined,
    originals: Reader,
    key: string,
    requester: Requester | undefined,
  ): Promise<Copy | undefined> {
    return copy && (await this.checks.confirms(copy)) ? copy : originals.submit(key, requester);
  }

  private async load(lookup: Lookup, keys: string[]): Promise<(Copy | undefined)[]> {
    const checkedAt = this.clock.now();
    const found = await this.findSettled(lookup, keys);
    const toKeep = new Map<string, CopyToKeep>();
    const copies = keys.map((key) => {
      const competition = found.get(key);
      if (!competition) return undefined;
      const kept = toKeep.getOrInsertComputed(competition.id, () => ({
        copy: copyOf(competition, checkedAt),
        seats: [],
      }));
      const seat = lookup === 'findByPlayers' ? competition.playerIds.indexOf(key) : -1;
      if (seat !== -1) kept.seats.push([key, seat]);
      return kept.copy;
    });
    void this.cache.keep([...toKeep.values()]);
    return copies;
  }

  /** A last score may still be committing as time runs out. Finishing waits for it, so what is read then is final. */
  private async findSettled(lookup: Lookup, keys: string[]): Promise<Map<string, Competition>> {
    const now = this.clock.now();
    const found = await this.competitions[lookup](keys);
    const overdue = [...found.values()].filter(({ isFinished, endsAt }) => !isFinished && endsAt <= now);
    if (overdue.length === 0) return found;
    await this.amending.amendAll([...new Set(overdue.map(({ id }) => id))], finishIfOverdue);
    return this.competitions[lookup](keys);
  }
}

function readerOf<Found>(
  name: string,
  run: (keys: string[]) => Promise<(Found | undefined)[]>,
): Reader<Found> {
  return new Batcher({ name, keyOf: (key) => key, run });
}

/** While the store is out, nobody can write to it either, so an old copy is the best answer there is. */
function orCopy(copy: Copy | undefined, read: Promise<Copy | undefined>): Promise<Copy | undefined> {
  return read.catch((error: unknown) => {
    if (copy && isUnavailable(error) && error.code !== 'overloaded') return copy;
    throw error;
  });
}
