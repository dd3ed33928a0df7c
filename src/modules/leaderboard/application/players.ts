import { Injectable } from '@nestjs/common';
import { randomId } from '../../../kernel/random-id.js';
import { GLOBAL_BOARD } from '../domain/board.js';
import { BULK_CHUNK } from '../domain/command.js';
import type { Entry, Profile, Standing } from '../domain/entry.js';
import { playerNotFound } from '../domain/errors.js';
import {
  CreatePlayers,
  DeletePlayer,
  type ProfileChanges,
  SetBan,
  UpdateProfile,
} from '../domain/player-commands.js';
import { BulkCreation } from './bulk-creation.js';
import { Reader } from './reader.js';
import { Writer } from './writer.js';

export type NewPlayer = Omit<Profile, 'playerId'> & { readonly playerId?: string };

@Injectable()
export class Players {
  constructor(
    private readonly reader: Reader,
    private readonly writer: Writer,
    private readonly bulkCreation: BulkCreation,
  ) {}

  /** All or none. */
  create(players: readonly NewPlayer[]): Promise<Standing[]> {
    const profiles = players.map((player) => ({ ...player, playerId: player.playerId ?? randomId() }));
    const chosenIds = players.flatMap(({ playerId }) => playerId ?? []);
    return profiles.length > BULK_CHUNK
      ? this.bulkCreation.create(profiles, chosenIds)
      : this.writer.execute(new CreatePlayers(profiles, chosenIds));
  }

  async get(playerId: string): Promise<Standing> {
    const { standings } = await this.reader.lookup({
      board: GLOBAL_BOARD,
      playerIds: [playerId],
      detail: 'rank',
    });
    const standing = standings.get(playerId);
    if (!standing) throw playerNotFound(playerId);
    return standing;
  }

  async find(playerId: string): Promise<Entry | undefined> {
    const { standings } = await this.reader.lookup({
      board: GLOBAL_BOARD,
      playerIds: [playerId],
      detail: 'entry',
    });
    return standings.get(playerId)?.entry;
  }

  /** Ids with no profile are absent. */
  async findMany(playerIds: readonly string[]): Promise<Map<string, Entry>> {
    const { standings } = await this.reader.lookup({ board: GLOBAL_BOARD, playerIds, detail: 'entry' });
    const profiles = new Map<string, Entry>();
    for (const playerId of playerIds) {
      const standing = standings.get(playerId);
      if (standing) profiles.set(playerId, standing.entry);
    }
    return profiles;
  }

  update(playerId: string, changes: ProfileChanges): Promise<Standing> {
    return this.writer.execute(new UpdateProfile(playerId, changes));
  }

  setBanned(playerId: string, isBanned: boolean): Promise<void> {
    return this.writer.execute(new SetBan(playerId, isBanned));
  }

  delete(playerId: string): Promise<void> {
    return this.writer.execute(new DeletePlayer(playerId));
  }
}
