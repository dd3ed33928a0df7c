import type { FastifyInstance, onResponseHookHandler } from 'fastify';
import { SECOND_MS } from '../../kernel/time.js';
import type { Metrics } from './metrics.js';

const BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

export function measureRequests(server: FastifyInstance, metrics: Metrics): void {
  const durations = metrics.histogram(
    'http_request_duration_seconds',
    'Time to answer a request',
    ['route', 'status'],
    BUCKETS_SECONDS,
  );
  server.addHook('onRoute', (options) => {
    const route = `${String(options.method)} ${options.url}`;
    const measure: onResponseHookHandler = (_request, { statusCode, elapsedTime }, done) => {
      durations.observe({ route, status: statusCode }, elapsedTime / SECOND_MS);
      done();
    };
    options.onResponse = [measure, ...[options.onResponse ?? []].flat()];
  });
}
