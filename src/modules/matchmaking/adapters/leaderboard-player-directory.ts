import { Injectable } from '@nestjs/common';
import { Players } from '../../leaderboard/index.js';
import type { Player, PlayerDirectory } from '../application/ports.js';

@Injectable()
export class LeaderboardPlayerDirectory implements PlayerDirectory {
  constructor(private readonly players: Players) {}

  find(id: string): Promise<Player | undefined> {
    return this.players.find(id);
  }

  findMany(ids: readonly string[]): Promise<ReadonlyMap<string, Player>> {
    return this.players.findMany(ids);
  }
}
