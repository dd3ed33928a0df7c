-- Reads players' entries. ARGV: a JSON list of [board, detail, player ids, whether to read their whole groups].
-- Returns the state, then per query the board ('' if none), its ranked and total entries, the ids of the groups'
-- members (their number first) if asked for, and per player the entry ('' if none) and the ranks that the detail asks
-- for ('' if unranked, '?' if the country's list is not whole).
local reply = open()
if not reply then return end

local size = #reply
local function put(value)
  size = size + 1
  reply[size] = value or ''
end

local function entries_of(ranking, player_ids)
  return player_ids[1] and call('HMGET', ranking.entries, unpack(player_ids)) or {}
end

local function group_members(ranking, player_id)
  local entry = call('HGET', ranking.entries, player_id)
  local group = entry and group_of(entry) or ''
  return group == '' and {} or split(members_in(ranking, group))
end

local function country_rank(ranking, country, member)
  if country == NO_COUNTRY then return end
  local list = open_country_list(ranking, country)
  return list.is_whole and call('ZRANK', list.key, member) or '?'
end

local function put_standings(ranking, detail, player_ids)
  for n, entry in ipairs(entries_of(ranking, player_ids)) do
    put(entry)
    if entry and detail ~= 'entry' then
      local member, country, is_ranked = place_of(entry, player_ids[n])
      put(is_ranked and call('ZRANK', ranking.ranks, member))
      if detail == 'full' then put(is_ranked and country_rank(ranking, country, member)) end
    end
  end
end

for _, query in ipairs(cjson.decode(ARGV[1])) do
  local ranking, player_ids = find_board(query[1]), query[3]
  put(ranking and ranking.board .. NUL .. ranking.ranked .. NUL .. ranking.size)
  if ranking and query[4] then
    player_ids = group_members(ranking, player_ids[1])
    put(#player_ids)
    if player_ids[1] then put(concat(player_ids, NUL)) end
  end
  if ranking then put_standings(ranking, query[2], player_ids) end
end
return concat(reply, NUL)
