import type { Client } from '../../support/client.js';
import { declareRecords, differs, type History } from '../history.js';
import { get, type Player } from '../player.js';
import { read, type Workload } from './workload.js';

export interface FeedEvent {
  id: number;
  type: string;
  data: Record<string, unknown>;
}

export const eventsIn = declareRecords('events', () => ({
  polled: [] as FeedEvent[],
  final: [] as FeedEvent[],
}));

const pathAfter = (events: FeedEvent[]) => `/events?limit=1000&after=${events.at(-1)?.id ?? 0}`;

async function poll(player: Player) {
  const { polled } = eventsIn(player.history);
  polled.push(...((await player.send(get(pathAfter(polled)))).body?.events ?? []));
  await player.think();
}

async function readOn(node: Client, events: FeedEvent[]) {
  for (let page; (page = (await read(node, pathAfter(events))).events).length > 0;) events.push(...page);
}

/** Whether `found` has all that `wanted` has, at any depth. */
function covers(found: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null || !found) return found === wanted;
  if (Array.isArray(wanted) && wanted.length !== (found as unknown[]).length) return false;
  return Object.entries(wanted).every(([field, value]) => covers(found[field], value));
}

/** Of each type that is due, the feed holds the due events, once each, and no others. */
function* checkEvents(history: History): Iterable<string> {
  const { polled, final } = eventsIn(history);
  if (differs(polled, final)) yield 'events: polling gave another feed than reading it at the end';
  for (const [type, due] of Map.groupBy(history.final.dueEvents, ({ type }) => type)) {
    const keyOf = (data: object) => `${type} ${Object.keys(due[0].key).map((field) => data[field])}`;
    const announced = Map.groupBy(
      final.filter((event) => event.type === type),
      ({ data }) => keyOf(data),
    );
    for (const { key, data = {} } of due) {
      const events = announced.get(keyOf(key)) ?? [];
      announced.delete(keyOf(key));
      if (events.length !== 1) yield `events: ${keyOf(key)} occurs ${events.length} times`;
      else if (!covers(events[0].data, data)) yield `events: ${keyOf(key)} differs from the final state`;
    }
    for (const name of announced.keys()) yield `events: ${name} never happened`;
  }
}

export const events: Workload = {
  routines: [poll],

  async collect({ node, history }) {
    await readOn(node, eventsIn(history).polled);
    await readOn(node, eventsIn(history).final);
  },

  checks: [checkEvents],
  tamperings: [
    ['events', 'a poller misses an event', (history) => eventsIn(history).polled.shift()],
    [
      'events',
      'an event is never written',
      ({ final }) => final.dueEvents.push({ type: 'season.closed', key: { board: 'other', season: 1 } }),
    ],
    [
      'events',
      'an event has other standings',
      ({ final }) =>
        final.dueEvents.forEach((event) => (event.data = { standings: [{ user_id: 'nobody' }] })),
    ],
  ],
  summary: (history) => `${eventsIn(history).final.length} events`,
};
