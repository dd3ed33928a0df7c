import { type OpenCompetition, OpenSeats } from './open-seats.js';
import { Pool } from './pool.js';
import { acceptedSpread, bracketOf, insistsOnCountry, isDue, type MatchingRules } from './rules.js';
import { isComplete, rangeOf, sizeOf, spreadOf, type Ticket } from './ticket.js';

/** What becomes of some tickets. A ticket that is in no decision goes on waiting. */
export type Decision =
  /** With teams, the tickets are listed so that they fill one equal side after another. */
  | { readonly kind: 'start'; readonly tickets: readonly Ticket[] }
  | { readonly kind: 'late'; readonly tickets: readonly Ticket[]; readonly competitionId: string }
  | { readonly kind: 'lapse'; readonly tickets: readonly Ticket[] };

/** Starts the full groups that are good enough by now, then settles every ticket that is due. O(n log n). */
export function match(
  tickets: readonly Ticket[],
  open: readonly OpenCompetition[],
  now: number,
  rules: MatchingRules,
): Decision[] {
  const openByPool = Map.groupBy(open, ({ queue, lowestLevel }) => poolName(queue, lowestLevel, rules));
  const decisions = poolsOf(tickets, rules).flatMap(([name, pool]) => [
    ...startFullGroups(pool, now, rules),
    ...settleDue(pool, new OpenSeats(openByPool.get(name) ?? [], rules.levelGap), now, rules),
  ]);
  const stranded = tickets.filter((ticket) => !isReady(ticket, rules) && isDue(now - ticket.joinedAt, rules));
  return [...decisions, ...stranded.map((ticket): Decision => ({ kind: 'lapse', tickets: [ticket] }))];
}

/** The first half of `match`. It settles for nothing less than a good group, so a part of the tickets will do. */
export function matchFullGroups(tickets: readonly Ticket[], now: number, rules: MatchingRules): Decision[] {
  return poolsOf(tickets, rules).flatMap(([, pool]) => [...startFullGroups(pool, now, rules)]);
}

/** A party can be too large if its queue was changed while it waited. */
function isReady(ticket: Ticket, { maxParty }: MatchingRules): boolean {
  return isComplete(ticket) && sizeOf(ticket) <= maxParty;
}

function poolsOf(tickets: readonly Ticket[], rules: MatchingRules): [string, Pool][] {
  const ready = tickets.filter((ticket) => isReady(ticket, rules));
  const oldestFirst = ready.sort((one, other) => one.joinedAt - other.joinedAt);
  const byPool = Map.groupBy(oldestFirst, ({ queue, level }) => poolName(queue, level, rules));
  return [...byPool].map(([name, members]) => [name, new Pool(members, rules)]);
}

function poolName(queue: string, level: number, rules: MatchingRules): string {
  return `${bracketOf(level, rules)} ${queue}`;
}

function* startFullGroups(pool: Pool, now: number, rules: MatchingRules): Generator<Decision> {
  for (const anchor of pool.waiting()) {
    const tickets = fullGroupFor(anchor, pool, now - anchor.joinedAt, rules);
    if (!tickets) continue;
    pool.take(tickets);
    yield { kind: 'start', tickets };
  }
}

/** Early on, only compatriots will do. Later anyone will, and compatriots win only if they are as close in level. */
function fullGroupFor(
  anchor: Ticket,
  pool: Pool,
  waitMs: number,
  rules: MatchingRules,
): Ticket[] | undefined {
  const accepted = acceptedSpread(waitMs, rules);
  const likeParties = pool.likePartiesOf(anchor);
  if (likeParties) return spreadOf(rangeOf(likeParties)) <= accepted ? likeParties : undefined;
  const shape = pool.shapeOf(rules.size);
  const mixed = insistsOnCountry(waitMs, rules)
    ? undefined
    : pool.everyone.tightestGroup({ anchor, shape, maxSpread: accepted }, pool.mayMeetStrangers);
  const maxSpread = mixed ? spreadOf(rangeOf(mixed)) : accepted;
  return (
    pool.compatriotsOf(anchor).tightestGroup({ anchor, shape, maxSpread }, pool.mayMeetStrangers) ?? mixed
  );
}

function* settleDue(pool: Pool, seats: OpenSeats, now: number, rules: MatchingRules): Generator<Decision> {
  for (const anchor of pool.waiting()) {
    if (!isDue(now - anchor.joinedAt, rules)) return;
    const decision = lastResortFor(anchor, pool, seats, rules);
    pool.take(decision.tickets);
    yield decision;
  }
}

/** Seats among close players, else a smaller group of close players, else as few far ones as make a contest. */
function lastResortFor(anchor: Ticket, pool: Pool, seats: OpenSeats, rules: MatchingRules): Decision {
  const competitionId = rules.teams ? undefined : seats.take(anchor.level, sizeOf(anchor));
  if (competitionId !== undefined) return { kind: 'late', tickets: [anchor], competitionId };
  const headcounts = contestHeadcounts(rules);
  const tickets =
    firstGroupOf(headcounts.toReversed(), anchor, pool, rules.levelGap) ??
    firstGroupOf(headcounts, anchor, pool, Infinity);
  if (tickets) return { kind: 'start', tickets };
  const mayStartAlone = (rules.teams ?? 1) === 1 && sizeOf(anchor) >= rules.minSize;
  return { kind: mayStartAlone ? 'start' : 'lapse', tickets: [anchor] };
}

/** The numbers of players that make a contest with equal sides, ascending. */
function contestHeadcounts({ size, minSize, teams }: MatchingRules): number[] {
  const fewest = Math.min(size, Math.max(2, minSize));
  const headcounts = Array.from({ length: size - fewest + 1 }, (_, index) => fewest + index);
  return headcounts.filter((headcount) => headcount % (teams ?? 1) === 0);
}

function firstGroupOf(
  headcounts: readonly number[],
  anchor: Ticket,
  pool: Pool,
  maxSpread: number,
): Ticket[] | undefined {
  const available = pool.everyone.headcountAround(anchor, Math.max(...headcounts), maxSpread);
  for (const headcount of headcounts.filter((headcount) => headcount <= available)) {
    const search = { anchor, shape: pool.shapeOf(headcount), maxSpread };
    const tickets = pool.everyone.tightestGroup(search, pool.mayMeetStrangers);
    if (tickets) return tickets;
  }
  return undefined;
}
