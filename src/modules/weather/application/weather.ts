import { Injectable } from '@nestjs/common';
import type { Caller } from '../../../kernel/caller.js';
import { Clock } from '../../../kernel/clock.js';
import { AppError } from '../../../kernel/errors.js';
import { SingleFlight } from '../../../kernel/single-flight.js';
import { SECOND_MS } from '../../../kernel/time.js';
import { noProvider } from '../domain/faults.js';
import { type Entry, ifFresh, lastKnown, placeEntry, reportEntry } from '../domain/freshness.js';
import {
  baseLanguage,
  cityNameOf,
  type CityQuery,
  placeKey,
  reportKey,
  type WeatherQuery,
} from '../domain/query.js';
import {
  type Coordinates,
  namedIn,
  type Place,
  placeAt,
  type RenderedReport,
  type Report,
} from '../domain/report.js';
import { PlayerShares } from './player-shares.js';
import { LocalCache, SharedCache, WeatherMeter, WeatherPolicy, WeatherProvider } from './ports.js';
import { ReportFormat } from './report-format.js';
import { SharedFetcher, type Sourced, type Tier } from './shared-fetcher.js';

export interface Answer {
  readonly text: string;
  readonly tier: Tier;
  readonly ageSeconds: number;
  /** The age at which to ask again. */
  readonly maxAgeSeconds: number;
}

/** Weather from this node's memory, else the shared cache, else the provider. A memory hit is returned synchronously. */
@Injectable()
export class Weather {
  private readonly loads = new SingleFlight<Sourced<RenderedReport>>();

  constructor(
    private readonly local: LocalCache,
    private readonly shared: SharedCache,
    private readonly fetcher: SharedFetcher,
    private readonly shares: PlayerShares,
    private readonly provider: WeatherProvider,
    private readonly format: ReportFormat,
    private readonly policy: WeatherPolicy,
    private readonly meter: WeatherMeter,
    private readonly clock: Clock,
  ) {}

  current(caller: Caller, query: WeatherQuery): Answer | Promise<Answer> {
    const key = reportKey(query);
    return this.recall(key) ?? this.readOrLoad(key, query, caller);
  }

  cached(query: WeatherQuery): Answer | Promise<Answer> {
    const key = reportKey(query);
    return this.recall(key) ?? this.peek(key, query).then((got) => this.answer(got));
  }

  private recall(key: string): Answer | undefined {
    if (!this.provider.isSetUp) throw noProvider();
    const now = this.clock.now();
    const entry = ifFresh(this.local.reports.get(key), now);
    return entry && this.answer({ entry, tier: entry.value.isStale ? 'stale' : 'memory' }, now);
  }

  private async peek(key: string, query: WeatherQuery): Promise<Sourced<RenderedReport>> {
    const stored = await this.shared.read<RenderedReport>(key);
    const now = this.clock.now();
    const entry = ifFresh(stored, now);
    if (entry) return this.remember(key, { entry, tier: 'redis' });
    const value = this.reportOf(query, null);
    return { entry: { value, fetchedAt: now, freshUntil: now, keptUntil: now }, tier: 'miss' };
  }

  private async readOrLoad(key: string, query: WeatherQuery, caller: Caller): Promise<Answer> {
    const stored = await this.shared.read<RenderedReport>(key);
    const entry = ifFresh(stored, this.clock.now());
    if (entry) return this.answer(this.remember(key, { entry, tier: 'redis' }));
    // Players do not share a load, which may fail for one of them alone. They still share the call that it makes.
    const playerId = caller.role === 'player' ? caller.playerId : undefined;
    const load = (): Promise<Sourced<RenderedReport>> => this.load(key, query, stored, playerId);
    // A load may have ended during the read.
    return this.recall(key) ?? this.answer(await this.loads.run(JSON.stringify([key, playerId]), load));
  }

  private async load(
    key: string,
    query: WeatherQuery,
    stored: Entry<RenderedReport> | undefined,
    playerId?: string,
  ): Promise<Sourced<RenderedReport>> {
    try {
      if (playerId !== undefined) await this.shares.spend(playerId);
      return this.remember(key, await this.fetch(key, query));
    } catch (error) {
      const entry = lastKnown([stored, this.local.reports.get(key)], this.clock.now());
      if (!entry || !(error instanceof AppError)) throw error;
      const stale = {
        entry: { ...entry, value: this.format.markStale(entry.value) },
        tier: 'stale' as const,
      };
      // One player's spent share must not make the weather stale for others.
      return error.kind === 'rate_limited' ? stale : this.remember(key, stale);
    }
  }

  private async fetch(key: string, query: WeatherQuery): Promise<Sourced<RenderedReport>> {
    if ('spot' in query) return this.observe(key, query, query.spot);
    const { entry, tier } = await this.locate(query);
    if (!entry.value) return { entry: { ...entry, value: this.reportOf(query, null) }, tier };
    return this.observe(key, query, namedIn(baseLanguage(query.lang), entry.value));
  }

  private observe(
    key: string,
    query: WeatherQuery,
    where: Place | Coordinates,
  ): Promise<Sourced<RenderedReport>> {
    return this.fetcher.fetch(key, async () => {
      const observation = await this.provider.observe(where, query.units, query.lang);
      const place = 'name' in where ? where : placeAt(where, observation);
      return reportEntry(this.reportOf(query, { place, observation }), this.clock.now(), this.policy.staleMs);
    });
  }

  private async locate(query: CityQuery): Promise<Sourced<Place | null>> {
    const key = placeKey(query, this.provider.searchesByLanguage);
    const entry = ifFresh(this.local.places.get(key), this.clock.now());
    if (entry) return { entry, tier: 'memory' };
    const located = await this.fetcher.fetch(key, async () =>
      placeEntry(await this.provider.findPlace(cityNameOf(query), query.lang), this.clock.now()),
    );
    this.local.places.set(key, located.entry);
    return located;
  }

  private remember(key: string, sourced: Sourced<RenderedReport>): Sourced<RenderedReport> {
    this.local.reports.set(key, sourced.entry);
    return sourced;
  }

  private reportOf({ units }: WeatherQuery, found: Report['found']): RenderedReport {
    return this.format.render({ found, units, attribution: this.provider.attribution });
  }

  private answer({ entry, tier }: Sourced<RenderedReport>, now = this.clock.now()): Answer {
    this.meter.countAnswer(tier);
    return {
      text: entry.value.text,
      tier,
      ageSeconds: ageAt(now, entry),
      maxAgeSeconds: ageAt(entry.freshUntil, entry),
    };
  }
}

/** Never negative, though the node that fetched the entry may have a clock that runs ahead. */
function ageAt(time: number, { fetchedAt }: Entry<unknown>): number {
  return Math.max(0, Math.floor((time - fetchedAt) / SECOND_MS));
}
