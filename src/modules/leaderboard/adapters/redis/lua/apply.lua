-- Applies one journal row, if it is the very next one. Changes to other partitions' rankings are passed over.
-- Then reads some players' ranks, in the same round trip.
-- ARGV: the row's base position ('' for no row), its position, its changes, a JSON list of the boards in it that belong
-- to other partitions, a JSON list of [board, player ids] to rank, and the generation being built if not the live one.
-- Returns the state afterwards and each player's rank ('' if none), or nothing if there is no such generation.
local reply = open(ARGV[6])
if not reply then return end

local position = ARGV[2]
-- The rankings whose entries the row changes, by number. Their sizes are as they were before it.
local written = {}

local function delete_board(name)
  check_boards()
  call('HINCRBY', state_key, 'boards', 0 - call('HDEL', prefix .. 'boards', name))
  call('HSET', state_key, 'boards-version', position)
end

local function end_ranking(number)
  local ranking = open_ranking(number)
  if not ranking then return end
  for _, field in ipairs(call('HKEYS', ranking.counts)) do
    if sub(field, 1, 5) == 'list:' then call('UNLINK', ranking.ranks .. ':' .. sub(field, 6)) end
  end
  call('UNLINK', ranking.entries, ranking.ranks, ranking.counts, ranking.keys .. 'groups')
  call('HDEL', state_key, 'ranking:' .. number)
end

local function apply_changes(json, boards_elsewhere)
  local elsewhere, ended = {}, {}
  for _, name in ipairs(boards_elsewhere) do elsewhere[name] = true end
  local rankings = entry_changes_in(json, function(change)
    local kind = change[1]
    if elsewhere[change[3] or ''] then return end
    if kind == 'board' then put_board(change, position) end
    if kind == 'board-deleted' then delete_board(change[3]) end
    if kind == 'board-deleted' or kind == 'season-closed' then push(ended, change[2]) end
  end)
  for number, changed in pairs(rankings) do
    local ranking = open_ranking(number)
    if ranking then
      local stored = call('HMGET', ranking.entries, unpack(changed.player_ids))
      written[number], ranking.new_members = ranking, write_entries(ranking, changed, stored, position)
    end
  end
  -- Last, which is safe because nothing is written to a ranking after its end.
  for _, number in ipairs(ended) do end_ranking(number) end
end

-- The members of the players whom the row left alone, as a best score usually is, are read back together.
local function members_of(ranking, player_ids)
  local members, others = ranking.new_members or {}, {}
  for _, player_id in ipairs(player_ids) do
    if not members[player_id] then others[#others + 1] = player_id end
  end
  for n, entry in ipairs(others[1] and call('HMGET', ranking.entries, unpack(others)) or others) do
    members[others[n]] = entry and (place_of(entry, others[n]))
  end
  return members
end

local function put_ranks(ranking, player_ids)
  local members = ranking and members_of(ranking, player_ids) or {}
  for _, player_id in ipairs(player_ids) do
    reply[#reply + 1] = members[player_id] and call('ZRANK', ranking.ranks, members[player_id]) or ''
  end
end

if reply[2] == ARGV[1] then
  -- First, because a full Redis refuses a script only at its first write, and then nothing has changed.
  call('HSET', state_key, 'position', position)
  if ARGV[6] then keep_building() end
  apply_changes(ARGV[3], cjson.decode(ARGV[4]))
  reply[2] = position
end
for _, query in ipairs(cjson.decode(ARGV[5])) do put_ranks(read_board(query[1], written), query[2]) end
return concat(reply, NUL)
