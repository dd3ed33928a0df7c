-- One step in listing the boards. ARGV: the version of the list that the caller has, and the HSCAN cursor.
-- Returns the state, the list's version and, if that is another one, the next cursor and some boards' names, rankings
-- and definitions.
local reply = open()
if not reply then return end

check_boards()
reply[3] = reply[1] .. call('HGET', live_key, 'boards-version')
if reply[3] == ARGV[1] then return concat(reply, NUL) end
local scan = call('HSCAN', prefix .. 'boards', ARGV[2], 'COUNT', 250)
reply[4], reply[5] = scan[1], scan[2][1] and concat(scan[2], NUL)
return concat(reply, NUL)
