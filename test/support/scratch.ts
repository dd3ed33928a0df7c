import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'rostrum-test-'));
}

/** Below the range that outgoing connections use, so that a port stays free while its server is restarted. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 32_000);
  return (await claimPort(port)) ? port : freePort();
}

/**
 * A port is idle before its server starts and while that is down. The UDP port of the same number serves as a lock,
 * which keeps every other test from choosing it until this process ends.
 */
export async function claimPort(port: number): Promise<boolean> {
  const lock = createSocket('udp4').unref();
  try {
    await once(lock.bind(port, '127.0.0.1'), 'listening');
    const probe = createServer().listen(port, '127.0.0.1');
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return true;
  } catch {
    lock.close();
    return false;
  }
}
