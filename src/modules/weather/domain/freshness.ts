import { MINUTE_MS, SECOND_MS } from '../../../kernel/time.js';
import type { Place, RenderedReport } from './report.js';

const REPORT_FRESH_MS = 10 * MINUTE_MS;
const PLACE_FRESH_MS = 30 * 24 * 60 * MINUTE_MS;
const UNKNOWN_PLACE_FRESH_MS = 2 * MINUTE_MS;
const STALE_RECHECK_MS = 5 * SECOND_MS;

/** A cached value. Its times travel with it, so no copy outlives the original, however busy it is. */
export interface Entry<Value> {
  readonly value: Value;
  readonly fetchedAt: number;
  /** Until then it is served without asking further. */
  readonly freshUntil: number;
  /** Until then it may stand in for a provider that fails. */
  readonly keptUntil: number;
}

export function reportEntry(report: RenderedReport, now: number, staleMs: number): Entry<RenderedReport> {
  const freshUntil = now + REPORT_FRESH_MS;
  return { value: report, fetchedAt: now, freshUntil, keptUntil: freshUntil + staleMs };
}

export function placeEntry(place: Place | null, now: number): Entry<Place | null> {
  const freshUntil = now + (place ? PLACE_FRESH_MS : UNKNOWN_PLACE_FRESH_MS);
  return { value: place, fetchedAt: now, freshUntil, keptUntil: freshUntil };
}

export function ifFresh<Value>(entry: Entry<Value> | undefined, now: number): Entry<Value> | undefined {
  return entry && now < entry.freshUntil ? entry : undefined;
}

/** The newest report still kept, made good for a few seconds, so that an outage is served from memory. */
export function lastKnown<Value>(
  copies: (Entry<Value> | undefined)[],
  now: number,
): Entry<Value> | undefined {
  const [newest] = copies
    .filter((copy): copy is Entry<Value> => copy !== undefined && now < copy.keptUntil)
    .sort((a, b) => b.fetchedAt - a.fetchedAt);
  if (!newest) return undefined;
  return { ...newest, freshUntil: Math.min(now + STALE_RECHECK_MS, newest.keptUntil) };
}
