import type { FastifyInstance } from 'fastify';
import { afterReads } from '../../kernel/turn.js';

/**
 * Takes the requests of one turn of the event loop through each stage together: all are read, then all are handled,
 * then all are written. One request's whole path is more code than a processor's caches hold, and one stage is not.
 * Nothing waits for a timer, so a lone request is not delayed.
 */
export function serveInLockstep(server: FastifyInstance): void {
  const afterOtherHandlers = Promise.resolve();
  // After admission, which must be listening before a connection can close.
  server.addHook('preParsing', () => afterReads());
  server.addHook('onSend', () => afterOtherHandlers);
}
