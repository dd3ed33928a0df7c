import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import type { FastifyInstance } from 'fastify';
import { AppError } from '../../kernel/errors.js';
import { auditDashboardWrites } from '../audit/audit-dashboard.js';
import type { AuditLog } from '../audit/audit-log.js';
import type { ProblemFilter } from '../http/problem.js';
import type { Redis } from '../redis/redis.js';
import { type ProcessedQueue, QUEUE_PREFIX, type Queues } from './queues.js';

const PATH = '/admin/queues';
/** Bull Board's page asks Google for a font, and has no option to leave that out. */
const FOREIGN_LINKS = /<link href="https:[^>]*>/g;
const WAY_BACK =
  '<a href="/admin" style="position:fixed;right:1rem;bottom:1rem;z-index:9;color:#7c8a9e">Back to the console</a>';

export async function serveQueueDashboard(
  server: FastifyInstance,
  queues: Queues,
  redis: Redis,
  problems: ProblemFilter,
  audit: AuditLog,
): Promise<void> {
  const serverAdapter = new FastifyAdapter().setBasePath(PATH);
  createBullBoard({
    serverAdapter,
    queues: queues.all().map(describedQueue),
    options: {
      uiConfig: {
        boardTitle: 'Rostrum',
        miscLinks: [{ text: 'Console', url: '/admin' }],
        hideRedisDetails: true,
      },
    },
  });
  await server.register(async (scope) => {
    // Bull Board's own handler answers 500 to everything, refusals included.
    scope.addHook('onRoute', (route) => {
      route.errorHandler = (error, _request, reply) => problems.send(error, reply);
    });
    scope.addHook('preHandler', async (request, reply) => {
      reply.header('x-frame-options', 'DENY');
      // BullMQ would wait for Redis without limit.
      if (!request.url.startsWith(`${PATH}/api/`)) return;
      if ((await redis.attempt((client) => client.exists(QUEUE_PREFIX))) !== undefined) return;
      throw new AppError('unavailable', 'redis_unavailable', 'Redis is unavailable, and the queues with it.');
    });
    scope.addHook('onSend', (_request, reply, payload, done) => {
      const isPage =
        typeof payload === 'string' && String(reply.getHeader('content-type')).startsWith('text/html');
      done(
        null,
        isPage ? payload.replace(FOREIGN_LINKS, '').replace('</body>', `${WAY_BACK}</body>`) : payload,
      );
    });
    auditDashboardWrites(scope, audit);
    await scope.register(serverAdapter.registerPlugin(), { prefix: PATH });
  });
}

function describedQueue({ queue, processor }: ProcessedQueue): BullMQAdapter {
  const adapter = new BullMQAdapter(queue, { description: processor.description });
  adapter.setFormatter('name', ({ name }: { name: string }) => {
    const description = processor.jobs.find(({ mark }) => mark.name === name)?.mark.description;
    return description ? `${name}: ${description}` : name;
  });
  return adapter;
}
