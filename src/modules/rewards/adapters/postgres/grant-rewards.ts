import { ANONYMOUS_PREFIX } from '../../../../kernel/pseudonyms.js';
import { Prisma } from '../../../../platform/postgres/postgres.js';
import type { Grant } from '../../domain/reward.js';

/** What an erasure leaves in standings. */
const ANONYMOUS_ID = `${ANONYMOUS_PREFIX}________-____-____-____-____________`;

/** An INSERT to run, if `when` holds, in the statement or transaction that found the players: an erasure cannot then come between. */
export function grantRewards(grants: readonly Grant[], when = Prisma.sql`true`): Prisma.Sql {
  const rows = grants.map((grant) => ({ ...grant, reward: JSON.stringify(grant.reward) }));
  return grantRewardRows(Prisma.sql`
    SELECT "playerId" AS player_id, occasion, source, reward::json
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS g ("playerId" text, occasion text, source json, reward text)
    WHERE ${when}`);
}

/**
 * The same for many: `rows` selects `player_id`, `occasion`, `source` (json) and `reward` (json). A reward's id is a
 * hash of its occasion and player, so granting it again adds nothing. Banned and deleted players get nothing.
 */
export function grantRewardRows(rows: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO rewards (player_id, id, source, reward)
    SELECT g.player_id,
      left(encode(sha256(convert_to(json_build_array(g.occasion, g.player_id)::text, 'UTF8')), 'hex'), 32)::uuid,
      g.source, g.reward
    FROM (${rows}) AS g
    WHERE g.reward IS NOT NULL AND g.player_id NOT LIKE ${ANONYMOUS_ID} AND NOT EXISTS (
      SELECT FROM player_statuses s WHERE s.pseudonym = player_pseudonym(g.player_id)
        AND (s.is_banned AND coalesce(s.banned_until > now(), true) OR s.deletion = 'erasing' OR s.deleted_at >= now())
      OFFSET 0)
    ON CONFLICT DO NOTHING`;
}
