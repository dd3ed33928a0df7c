-- Adds a batch of scores in order, refusing each one that would take its total past max_total.
-- Gives an outcome per score, and the competitions that changed. It relies on the planner settings of KeyedPostgres,
-- and joins as `keyIs` does.
CREATE OR REPLACE FUNCTION add_competition_scores(
  players text[], amounts bigint[], max_total bigint, OUT outcomes text[], OUT changed competitions[]
) LANGUAGE plpgsql AS $$
DECLARE
  item record;
  ids uuid[] := '{}';
  totals bigint[];
  -- Each competition's totals, as text because arrays cannot nest.
  sums text[] := '{}';
BEGIN
  outcomes := array_fill('not_seated'::text, ARRAY[cardinality(players)]);
  FOR item IN
    SELECT s.place, s.amount, c.id, c.scores, array_position(c.player_ids, s.player_id) AS seat
    FROM unnest(players, amounts) WITH ORDINALITY AS s (player_id, amount, place)
    JOIN entrants e ON e.player_id = ANY (ARRAY[s.player_id])
    JOIN competitions c ON c.id = ANY (ARRAY[e.competition_id])
    WHERE c.is_finished IS NOT TRUE AND c.ends_at > clock_timestamp()
    ORDER BY c.id, s.place
    FOR NO KEY UPDATE OF c
  LOOP
    IF item.id IS DISTINCT FROM ids[cardinality(ids)] THEN
      ids := array_append(ids, item.id);
      totals := item.scores;
    END IF;
    IF abs(totals[item.seat] + item.amount) > max_total THEN
      outcomes[item.place] := 'overflow';
    ELSE
      outcomes[item.place] := 'counted';
      totals[item.seat] := totals[item.seat] + item.amount;
    END IF;
    sums[cardinality(ids)] := totals::text;
  END LOOP;

  WITH updated AS (
    UPDATE competitions c SET scores = s.sum::bigint[], version = c.version + 1
    FROM unnest(ids, sums) AS s (id, sum)
    WHERE c.id = ANY (ARRAY[s.id]) AND c.scores <> s.sum::bigint[]
    RETURNING c
  )
  SELECT array_agg(c) INTO changed FROM updated;
END
$$;
