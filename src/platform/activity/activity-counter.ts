import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { Activity } from '../../kernel/activity.js';
import { Clock } from '../../kernel/clock.js';
import { MINUTE_MS, SECOND_MS } from '../../kernel/time.js';
import { ActivityStore, type MinuteCount } from './activity-store.js';

const FLUSH_MS = 5 * SECOND_MS;
/** How long counts wait in memory for Postgres to come back. */
const BUFFERED_MINUTES = 60;

interface Tally extends MinuteCount {
  count: number;
  stored: number;
}

/** This node's counts. A node that dies loses those of its last few seconds. */
@Injectable()
export class ActivityCounter implements Activity, OnApplicationBootstrap, OnApplicationShutdown {
  private readonly minutes = new Map<number, Map<string, Tally>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: ActivityStore,
    private readonly clock: Clock,
  ) {}

  count(series: string, amount = 1): void {
    const minute = this.currentMinute();
    const tallies = this.minutes.getOrInsertComputed(minute, () => new Map<string, Tally>());
    tallies.getOrInsertComputed(series, () => ({ minute, series, count: 0, stored: 0 })).count += amount;
  }

  /** In minutes since the epoch. */
  currentMinute(): number {
    return Math.floor(this.clock.now() / MINUTE_MS);
  }

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.flush(), FLUSH_MS).unref();
  }

  onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    return this.flush();
  }

  /** Never throws: what was not stored is sent again next time. */
  async flush(): Promise<void> {
    for (const minute of this.minutes.keys())
      if (minute < this.currentMinute() - BUFFERED_MINUTES) this.minutes.delete(minute);
    const changed = [...this.minutes.values()]
      .flatMap((tallies) => [...tallies.values()])
      .filter(({ count, stored }) => count > stored)
      .map((tally) => ({ tally, ...tally }));
    if (changed.length === 0) return;
    await this.store.save(changed).then(
      () => changed.forEach(({ tally, count }) => (tally.stored = count)),
      () => undefined,
    );
  }
}
