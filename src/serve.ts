import { AppModule } from './app.module.js';
import type { Log } from './kernel/log.js';
import { sleep } from './kernel/time.js';
import { AccessSettings } from './platform/access/access-settings.js';
import { Settings } from './platform/config/settings.js';
import { createHttpApp, type HttpApp } from './platform/http/http-app.js';
import { keepRequestsYoung } from './platform/runtime/engine.js';
import { createLog } from './platform/runtime/log.js';
import { type NodeRole, ThisNode } from './platform/runtime/this-node.js';

const DRAIN_LIMIT_MS = 20_000;
const STOP_LIMIT_MS = DRAIN_LIMIT_MS + 5000;
const IDLE_SWEEP_MS = 100;
const LISTEN_BACKLOG = 4096;

export async function serve(role: NodeRole): Promise<void> {
  keepRequestsYoung();
  const { isKeyless } = new AccessSettings();
  const { port, bindAddress, dataDir, databaseUrl, redisUrl, shutdownDelayMs } = new Settings();
  const log = createLog(role);
  const http = await createHttpApp(AppModule.forRoot(role, log), log);
  const stopSignal = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  try {
    await http.app.listen({ port, host: bindAddress, backlog: LISTEN_BACKLOG });
    const url = await http.app.getUrl();
    log.info(
      { url, role, isKeyless, dataDir: databaseUrl && redisUrl ? undefined : dataDir },
      `Rostrum is serving at ${url}`,
    );
    log.info({ signal: await stopSignal }, 'Finishing the requests in flight');
    exitIfStuck(shutdownDelayMs + STOP_LIMIT_MS, log);
    // Readiness drops first, so that a load balancer has moved on by the time the listener closes.
    http.app.get(ThisNode).isLeaving = true;
    await sleep(shutdownDelayMs);
  } finally {
    await close(http);
  }
}

/** Nest calls `beforeApplicationShutdown`, waits for the requests in flight, then calls `onApplicationShutdown`. */
async function close({ app, connections }: HttpApp): Promise<void> {
  app.get(ThisNode).isLeaving = true;
  const sweep = setInterval(() => connections.closeIdle(), IDLE_SWEEP_MS);
  const cutOff = setTimeout(() => app.getHttpServer().closeAllConnections(), DRAIN_LIMIT_MS);
  await app.close();
  clearInterval(sweep);
  clearTimeout(cutOff);
}

/** A job may wait on a silent store for ever. Leaving it is as safe as a crash, which every job survives. */
function exitIfStuck(limitMs: number, log: Log): void {
  setTimeout(() => {
    log.error({ limitMs }, 'Stopping with work unfinished');
    process.exit(1);
  }, limitMs).unref();
}
