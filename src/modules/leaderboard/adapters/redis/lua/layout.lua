-- The keys of one partition of the index. Every script begins with this file, and KEYS[1] is the root of them all.
--
--   root                          the state of the live generation: `generation`, `position`, the number of `boards`,
--                                 `boards-version`, and `ranking:<ranking>` for each ranking that it holds: its version
--                                 until its first entry, and then '' to say that it has keys
--   root:building                 the same for the generation being built, and how many `chunks` it has loaded
--   root:<generation>:boards      name -> ranking and definition
--   root:<generation>:<ranking>:entries      player id -> entry
--   root:<generation>:<ranking>:ranks        stamp .. player id, by sort key
--   root:<generation>:<ranking>:ranks:<xx>   the same for one country, once someone has asked for it
--   root:<generation>:<ranking>:groups       league group -> its player ids
--   root:<generation>:<ranking>:counts       the sizes that `entries`, `ranks`, `groups` and each `<xx>` must have;
--                                            `list:<xx>` (filling or whole), `stamp-length` and `version`
--
-- A version is the position of the last change.
-- A lost key looks like an empty one, so each key's size is checked against its count before it is used.
-- Fields are joined with NUL, which no stored text contains. An entry begins with its stamp, country, ban flag and group.
local NUL, NO_COUNTRY = '\0', '--'
local call, sub, find, concat = redis.call, string.sub, string.find, table.concat
local live_key, building_key = KEYS[1], KEYS[1] .. ':building'
local state_key, prefix

-- An entry's member in the sorted sets, its country, and whether it is in them.
local function place_of(entry, player_id)
  local cut = find(entry, NUL, 1, true)
  return sub(entry, 1, cut - 1) .. player_id, sub(entry, cut + 1, cut + 2), sub(entry, cut + 4, cut + 4) == '0'
end

local function group_of(entry)
  local start = find(entry, NUL, 1, true) + 6
  return sub(entry, start, find(entry, NUL, start, true) - 1)
end

local function split(text)
  local parts = {}
  for part in string.gmatch(text or '', '%Z+') do parts[#parts + 1] = part end
  return parts
end

-- Selects the live generation, or the named one if that is being built. Returns the start of a reply (generation and
-- position), or nothing if there is no such generation.
local function open(building)
  state_key = building and building_key or live_key
  local state = call('HMGET', state_key, 'generation', 'position')
  if not state[2] or (building and state[1] ~= building) then return end
  prefix = live_key .. ':' .. state[1] .. ':'
  return state
end

-- Takes the generation out of use on every node, and ends the script.
local function damaged(key)
  call('UNLINK', state_key)
  error('DAMAGED ' .. key .. ' ', 0)
end

local function check_size(command, key, count)
  if call(command, key) ~= count then damaged(key) end
end

local function check_boards()
  check_size('HLEN', prefix .. 'boards', tonumber(call('HGET', state_key, 'boards')))
end

-- A ranking's entries, ranks, stamp length, version and groups, and whether it has no keys yet. Nothing if it is not held.
local function counts_of(number)
  local key = prefix .. number .. ':counts'
  local counts = call('HMGET', key, 'entries', 'ranks', 'stamp-length', 'version', 'groups')
  if counts[4] then return counts end
  local version = call('HGET', state_key, 'ranking:' .. number)
  if version == '' then damaged(key) end
  return version and { 0, 0, 0, version, false, true }
end

local function open_ranking(number)
  local keys, counts = prefix .. number .. ':', counts_of(number)
  if not counts then return end
  local ranking = {
    keys = keys, entries = keys .. 'entries', ranks = keys .. 'ranks', counts = keys .. 'counts', lists = {},
    size = counts[1] + 0, ranked = counts[2] + 0, stamp_length = tonumber(counts[3]), version = counts[4],
    number = number, has_groups = counts[5], is_unused = counts[6],
  }
  check_size('HLEN', ranking.entries, ranking.size)
  check_size('ZCARD', ranking.ranks, ranking.ranked)
  return ranking
end

-- A group's player ids, joined. Nothing if it has none.
local function members_in(ranking, group)
  if not ranking.groups then
    ranking.groups = ranking.keys .. 'groups'
    check_size('HLEN', ranking.groups, tonumber(call('HGET', ranking.counts, 'groups') or 0))
  end
  return call('HGET', ranking.groups, group)
end

local function read_country_list(ranking, country)
  local key = ranking.ranks .. ':' .. country
  local kept = call('HMGET', ranking.counts, country, 'list:' .. country)
  local count, size = tonumber(kept[1] or 0), call('ZCARD', key)
  if size > count or (size < count and kept[2] == 'whole') then damaged(key) end
  return { key = key, size = size, is_whole = size == count }
end

local function open_country_list(ranking, country)
  ranking.lists[country] = ranking.lists[country] or read_country_list(ranking, country)
  return ranking.lists[country]
end

-- `opened` holds the rankings that this script has checked already, by number.
local function read_board(name, opened)
  local board = call('HGET', prefix .. 'boards', name)
  if not board then return check_boards() end
  local cut = find(board, NUL, 1, true)
  local number = sub(board, 1, cut - 1)
  local ranking = opened and opened[number] or open_ranking(number)
  if not ranking then damaged(prefix .. 'boards') end
  ranking.board = sub(board, cut + 1)
  return ranking
end

-- A board's current ranking, with its definition as `board`. Nothing if there is no such board.
local found_boards = {}
local function find_board(name)
  found_boards[name] = found_boards[name] or read_board(name)
  return found_boards[name]
end

-- A builder that falls silent loses its claim, and another node starts over.
local function keep_building() call('EXPIRE', building_key, 8) end
