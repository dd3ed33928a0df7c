import { Injectable } from '@nestjs/common';
import type { AuditRecord } from '../../../kernel/audit.js';
import { assertActsAs, type Caller } from '../../../kernel/caller.js';
import { AppError } from '../../../kernel/errors.js';
import { ANONYMOUS_PREFIX } from '../../../kernel/pseudonyms.js';
import { randomId } from '../../../kernel/random-id.js';
import { playerNotFound } from '../domain/errors.js';
import { CreatePlayers, EditProfile, ImportProfiles } from '../domain/profile-commands.js';
import { DEFAULT_LEVEL, type Profile, type ProfileEdit, type RankedPlayer } from '../domain/profile.js';
import { DeletePlayer } from '../domain/status-commands.js';
import { BulkCreation, CREATED_AT_ONCE } from './bulk-creation.js';
import { PlayerWriter } from './player-writer.js';
import { PlayersPolicy } from './ports.js';
import { ProfileSubscription } from './profile-subscriber.js';

export interface NewPlayer {
  readonly playerId?: string;
  readonly displayName: string;
  readonly country?: string | null;
  readonly level?: number;
}

@Injectable()
export class Players {
  constructor(
    private readonly writer: PlayerWriter,
    private readonly bulkCreation: BulkCreation,
    private readonly subscription: ProfileSubscription,
    private readonly policy: PlayersPolicy,
  ) {}

  /** A player who gives no id creates the profile of their token. */
  async create(caller: Caller, player: NewPlayer): Promise<RankedPlayer> {
    const playerId = player.playerId ?? (caller.role === 'player' ? caller.playerId : undefined);
    if (playerId !== undefined) this.authorize(caller, playerId, player.level);
    const [created] = await this.createMany(caller, [{ ...player, playerId }]);
    return created as RankedPlayer;
  }

  /** All or none. */
  async createMany({ role }: Caller, players: readonly NewPlayer[]): Promise<RankedPlayer[]> {
    const profiles = players.map(toProfile);
    const chosenIds = players.flatMap(({ playerId }) => playerId ?? []);
    if (profiles.length > CREATED_AT_ONCE) return this.bulkCreation.create(profiles, chosenIds, role);
    const { result, ranked } = await this.writer.execute(new CreatePlayers(profiles, chosenIds, role));
    return result.map(ranked);
  }

  /** Creates those who do not exist. `sequel` goes to the profiles' subscriber, and commits with them. */
  async import(profiles: readonly Profile[], mustBeNew: boolean, sequel: object): Promise<void> {
    await this.writer.execute(new ImportProfiles(profiles, mustBeNew, sequel));
  }

  async get(playerId: string): Promise<RankedPlayer> {
    const [player] = await this.subscription.subscriber.findRanked([playerId]);
    if (!player) throw playerNotFound(playerId);
    return player;
  }

  async edit(caller: Caller, playerId: string, edit: ProfileEdit): Promise<RankedPlayer> {
    this.authorize(caller, playerId, edit.level);
    const { result, ranked } = await this.writer.execute(new EditProfile(playerId, edit, caller.role));
    return ranked(result);
  }

  async delete(caller: Caller, playerId: string, audit: AuditRecord): Promise<void> {
    this.authorize(caller, playerId);
    await this.writer.execute(new DeletePlayer(playerId, ANONYMOUS_PREFIX + randomId(), caller.role, audit));
  }

  private authorize(caller: Caller, playerId: string, level?: number): void {
    if (caller.role !== 'player') return;
    if (this.policy.profileWriters !== 'player')
      throw new AppError(
        'forbidden',
        'forbidden',
        'Only a server may write profiles, unless PROFILE_WRITERS=player.',
      );
    assertActsAs(caller, playerId);
    if (level !== undefined)
      throw new AppError('forbidden', 'server_writes_only', 'Only a server may set level.');
  }
}

function toProfile({ playerId, displayName, country, level }: NewPlayer): Profile {
  return {
    playerId: playerId ?? randomId(),
    displayName,
    country: country ?? null,
    level: level ?? DEFAULT_LEVEL,
  };
}
