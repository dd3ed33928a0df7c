import { hash } from 'node:crypto';

/** Begins the id that takes an erased player's place in standings and events. */
export const ANONYMOUS_PREFIX = 'deleted-';
const PSEUDONYM_LENGTH = 32;

/** Keyed hashes of players' ids, for what must outlive a player. In SQL it is `player_pseudonym(id)`. */
export class Pseudonyms {
  constructor(private readonly key: string) {}

  /** Half of the digest is dropped, so that one pseudonym cannot be extended into another. */
  of(playerId: string): string {
    return hash('sha256', this.key + playerId).slice(0, PSEUDONYM_LENGTH);
  }
}
