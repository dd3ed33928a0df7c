export const DEFAULT_LEVEL = 1;

export interface Profile {
  readonly playerId: string;
  readonly displayName: string;
  readonly country: string | null;
  readonly level: number;
}

export interface Player extends Profile {
  readonly isBanned: boolean;
}

/** A player with their place on the global board. */
export interface RankedPlayer extends Player {
  readonly points: number;
  readonly rank: number | null;
}

/** What happened to a profile. `before` is absent for a new player, and `after` for a deleted one. */
export interface ProfileChange {
  readonly playerId: string;
  readonly before: Player | undefined;
  readonly after: Player | undefined;
}

export type ProfileEdit = Partial<Omit<Profile, 'playerId'>>;
