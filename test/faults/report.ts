import type { Campaign } from './campaign.js';
import { WORKLOADS } from './workloads/all.js';

function countBy<Item>(items: Item[], keyOf: (item: Item) => unknown): string {
  return [...Map.groupBy(items, keyOf)].map(([key, group]) => `${group.length} ${key}`).join(', ') || 'none';
}

export function reportOf(
  seed: string,
  { history, commitsCut, errors }: Campaign,
  violations: string[],
): string {
  const { faults, calls, additions, assignments } = history;
  const writes = [
    additions,
    assignments,
    ...WORKLOADS.map(({ writesIn }) => writesIn?.(history) ?? []),
  ].flat();
  const overlapping = faults.filter((one) =>
    faults.some((other) => other !== one && other.startedAt < one.endedAt && one.startedAt < other.endedAt),
  );
  const slowestMs = calls.reduce((most, { startedAt, endedAt }) => Math.max(most, endedAt - startedAt), 0);
  return [
    `Seed ${seed}: ${faults.length} faults, ${overlapping.length} of them overlapping; ${commitsCut} commits cut`,
    `Faults: ${countBy(faults, ({ name }) => name)}`,
    `Calls: ${calls.length}, the slowest ${slowestMs} ms (${countBy(calls, ({ status }) => `× ${status}`)})`,
    `Writes: ${countBy(writes, ({ outcome }) => outcome)}`,
    `Reads checked: ${history.totalsRead.length + history.valuesRead.length}`,
    `Ended with ${WORKLOADS.flatMap(({ summary }) => summary?.(history) ?? []).join(', ')}`,
    `Errors logged: ${countBy(errors, (line) => JSON.parse(line).msg)}`,
    `Violations: ${countBy(violations, (violation) => violation.split(':')[0])}`,
  ].join('\n');
}
