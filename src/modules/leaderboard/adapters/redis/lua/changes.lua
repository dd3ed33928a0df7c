-- Functions that apply changes in the format of domain/journal.ts.

-- Calling a command costs more than running it, so its arguments are gathered and sent together.
local function send(command, key, arguments)
  if arguments[1] then call(command, key, unpack(arguments)) end
end

local function push(list, first, second)
  local size = #list
  list[size + 1], list[size + 2] = first, second
end

local function list_at(lists, key)
  if not lists[key] then lists[key] = {} end
  return lists[key]
end

-- The last entry or removal of each player, by ranking. Other changes go to `on_other`, in their order.
local function entry_changes_in(json, on_other)
  local rankings = {}
  for _, change in ipairs(cjson.decode(json)) do
    if change[1] == 'entry' or change[1] == 'removal' then
      local changed = rankings[change[2]] or { player_ids = {}, changes = {} }
      if not changed.changes[change[3]] then push(changed.player_ids, change[3]) end
      rankings[change[2]], changed.changes[change[3]] = changed, change
    else
      on_other(change)
    end
  end
  return rankings
end

local function put_group(ranking, group, members)
  local key = ranking.groups
  local growth = members ~= '' and call('HSET', key, group, members) or -call('HDEL', key, group)
  if growth ~= 0 then call('HINCRBY', ranking.counts, 'groups', growth) end
end

local function join_group(ranking, group, player_id)
  local others = members_in(ranking, group)
  put_group(ranking, group, others and player_id .. NUL .. others or player_id)
end

local function leave_group(ranking, group, player_id)
  local others = {}
  for _, member in ipairs(split(members_in(ranking, group))) do
    if member ~= player_id then push(others, member) end
  end
  put_group(ranking, group, concat(others, NUL))
end

-- What a ranking's changes add to and take from its keys. `countries` has a list edit for each country among them.
local function new_edit()
  return { entries = {}, removed = {}, added = {}, dropped = {}, countries = {}, members = {}, replaced = 0 }
end

local function country_edit(edit, country)
  if not edit.countries[country] then edit.countries[country] = { added = {}, dropped = {} } end
  return edit.countries[country]
end

local function take_out(edit, entry, player_id)
  local member, country, is_ranked = place_of(entry, player_id)
  edit.replaced = edit.replaced + 1
  if not is_ranked then return end
  push(edit.dropped, member)
  if country ~= NO_COUNTRY then push(country_edit(edit, country).dropped, member) end
end

local function put_in(edit, change)
  local player_id, sort_key, stamp, country = change[3], change[4], change[5], change[6]
  push(edit.entries, player_id, concat(change, NUL, 5))
  edit.stamp_length = #stamp
  if change[7] ~= '0' then return end
  local member = stamp .. player_id
  edit.members[player_id] = member
  push(edit.added, sort_key, member)
  if country ~= NO_COUNTRY then push(country_edit(edit, country).added, sort_key, member) end
end

local function growth_of(list_edit) return #list_edit.added / 2 - #list_edit.dropped end

local function write_list(key, list_edit)
  send('ZREM', key, list_edit.dropped)
  send('ZADD', key, list_edit.added)
end

-- Only the lists that someone has asked for are kept up. The sizes that change are added to `counts`.
local function write_country_lists(ranking, edits, counts)
  local fields = {}
  for country in pairs(edits) do push(fields, country, 'list:' .. country) end
  local kept = fields[1] and call('HMGET', ranking.counts, unpack(fields))
  for n = 1, #fields, 2 do
    local country, growth = fields[n], growth_of(edits[fields[n]])
    if kept[n + 1] then write_list(ranking.ranks .. ':' .. country, edits[country]) end
    if growth ~= 0 then push(counts, country, (kept[n] or 0) + growth) end
  end
end

local function write_edit(ranking, edit, version)
  local counts = {
    'version', version, 'stamp-length', edit.stamp_length or ranking.stamp_length or '',
    'entries', ranking.size + #edit.entries / 2 - edit.replaced, 'ranks', ranking.ranked + growth_of(edit),
  }
  if ranking.is_unused then call('HSET', state_key, 'ranking:' .. ranking.number, '') end
  send('HDEL', ranking.entries, edit.removed)
  send('HSET', ranking.entries, edit.entries)
  write_list(ranking.ranks, edit)
  write_country_lists(ranking, edit.countries, counts)
  send('HSET', ranking.counts, counts)
end

-- `stored` lists the entries that the changed players had until now. Returns the new members, by player id.
local function write_entries(ranking, changed, stored, version)
  local edit = new_edit()
  for n, player_id in ipairs(changed.player_ids) do
    local before, change = stored[n], changed.changes[player_id]
    if before then take_out(edit, before, player_id) end
    if change[1] == 'entry' then put_in(edit, change) else push(edit.removed, player_id) end
    local old_group, new_group = before and ranking.has_groups and group_of(before) or '', change[8] or ''
    if old_group ~= new_group and old_group ~= '' then leave_group(ranking, old_group, player_id) end
    if old_group ~= new_group and new_group ~= '' then join_group(ranking, new_group, player_id) end
  end
  write_edit(ranking, edit, version)
  return edit.members
end

local function put_board(change, version)
  local number, ranking = change[2], open_ranking(change[2])
  check_boards()
  if ranking and not ranking.is_unused then
    call('HSET', ranking.counts, 'version', version)
  else
    call('HSET', state_key, 'ranking:' .. number, version)
  end
  call('HINCRBY', state_key, 'boards', call('HSET', prefix .. 'boards', change[3], number .. NUL .. change[4]))
  -- Counters change often, and no reader of the list of boards needs them.
  if change[5] ~= 'counters' then call('HSET', state_key, 'boards-version', version) end
end
