import { type Bench, CONNECTIONS, TARGET_ROUNDS, WARM_UP_SECONDS } from './bench.js';
import { percentile } from './timing.js';
import { type BenchRequest, Load } from './wrk.js';

export interface Contender {
  url: string;
  requests: readonly BenchRequest[];
  /** Runs after each of its turns. */
  after?: () => Promise<void>;
}

/** The median requests a second of two loads. They take turns, so that a noisy moment strikes both. */
export async function inTurns(bench: Bench, contenders: [Contender, Contender]): Promise<[number, number]> {
  const entrants = contenders.map(({ url, requests, after }) => ({
    load: new Load(url, requests),
    after,
    rates: [] as number[],
  }));
  for (let round = 0; round <= TARGET_ROUNDS; round++) {
    for (const { load, after, rates } of entrants) {
      const { answered, seconds, failed } = await load.run(
        CONNECTIONS,
        round === 0 ? WARM_UP_SECONDS : bench.options.seconds,
      );
      if (failed > 0) throw new Error(`${failed} requests failed`);
      if (round > 0) rates.push(answered / seconds);
      await after?.();
    }
  }
  for (const { load } of entrants) load.close();
  return entrants.map(({ rates }) => percentile(0.5, rates)) as [number, number];
}
