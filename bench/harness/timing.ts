import { secondsOf } from './bench.js';

export function percentile(share: number, values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? 0;
}

/** Sends at a fixed pace while `work` runs, whether or not earlier calls have been answered. Returns the ms of each. */
export async function paced(
  perSecond: number,
  send: (n: number) => Promise<unknown>,
  work: () => Promise<unknown>,
): Promise<number[]> {
  const calls: Promise<number>[] = [];
  const timer = setInterval(() => calls.push(secondsOf(() => send(calls.length))), 1000 / perSecond);
  await work().finally(() => clearInterval(timer));
  return (await Promise.all(calls)).map((seconds) => 1000 * seconds);
}
