import { DIGITS, type History, NONE, type Read, timesCounted, type Value, type Write } from '../history.js';
import { FINAL_READ, mustSee } from './timing.js';

/** A parked score is as safe as Redis: it is owed unless Redis lost its data before the queue was seen empty. */
function isOwed({ faults, parkingEmptyAt }: History, { outcome, startedAt, endedAt }: Write): boolean {
  if (outcome !== 'parked') return outcome === 'acknowledged';
  const emptyAt = parkingEmptyAt.find((at) => at > endedAt) ?? Infinity;
  return !faults.some(
    (fault) =>
      fault.effects.includes('loses-redis') && fault.startedAt < emptyAt && fault.endedAt > startedAt,
  );
}

export function* checkScores(history: History): Iterable<string> {
  const finals = Map.groupBy(history.final.totals, ({ counter }) => counter);
  const reads = Map.groupBy(history.totalsRead, ({ counter }) => counter);
  const additions = Map.groupBy(history.additions, ({ counter }) => counter);
  for (const counter of new Set([...additions.keys(), ...finals.keys()])) {
    for (let digit = 0; digit < DIGITS; digit++) {
      const name = `score ${digit} of ${counter}`;
      const write = additions.get(counter)?.find((addition) => addition.digit === digit);
      const homes = (finals.get(counter) ?? []).filter(({ total }) => timesCounted(total, digit) > 0);
      const times = homes.reduce((sum, { total }) => sum + timesCounted(total, digit), 0);
      if (times > 1) yield `doubled: ${name} counts ${times} times`;
      if (times > 0 && (!write || write.outcome === 'refused'))
        yield `invented: ${name} was refused or never sent`;
      if (times === 0 && write && isOwed(history, write)) yield `lost: ${name} was ${write.outcome}`;
      for (const read of reads.get(counter) ?? []) {
        const isHome = homes.some(({ scope }) => scope === read.scope);
        if (timesCounted(read.total, digit) > Number(isHome))
          yield `phantom: ${name} was read, but is not there`;
        else if (isHome && write && timesCounted(read.total, digit) === 0 && mustSee(history, read, write))
          yield `stale: ${name} was missed ${read.startedAt - write.endedAt} ms later, at ${read.startedAt}`;
      }
    }
  }
}

/** The value must come from a write, or from the start, that no write which the read must see has replaced. */
function isPossible(history: History, read: Read & Value, writes: (Write & Value)[]): boolean {
  const seen = writes.filter((write) => mustSee(history, read, write));
  if (read.value === NONE && seen.length === 0) return true;
  return writes.some(
    ({ value, outcome, startedAt, endedAt }) =>
      value === read.value &&
      startedAt <= read.endedAt &&
      (outcome === 'unknown' ||
        (outcome === 'acknowledged' && !seen.some((later) => later.startedAt > endedAt))),
  );
}

/** Profiles, bans, posts and votes. */
export function* checkValues(history: History): Iterable<string> {
  const writes = Map.groupBy(history.assignments, ({ key }) => key);
  const { values } = history.final;
  for (const key of new Set([...writes.keys(), ...Object.keys(values)])) {
    const value = values[key] ?? NONE;
    if (!isPossible(history, { ...FINAL_READ, key, value }, writes.get(key) ?? []))
      yield `lost: ${key} ends as ${value}`;
  }
  for (const read of history.valuesRead) {
    if (!isPossible(history, read, writes.get(read.key) ?? []))
      yield `stale: ${read.key} was read as ${read.value} at ${read.startedAt}`;
  }
}
