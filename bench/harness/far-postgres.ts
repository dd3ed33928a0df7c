import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { TestNode } from '../../test/support/rostrum-process.js';
import type { Stack } from '../../test/support/stack.js';

const DELAY_MS = 2;

/** Runs `work` with a URL at which Postgres is 2 ms away, as it is in a cloud. */
export async function withFarUrl({ postgres }: Stack, work: (url: string) => Promise<void>): Promise<void> {
  const url = new URL(postgres.url);
  const proxy = fork(new URL('delay-proxy.ts', import.meta.url), [url.port, `${DELAY_MS}`]);
  try {
    url.port = String(await once(proxy, 'message'));
    await work(url.href);
  } finally {
    proxy.disconnect();
  }
}

export function withFarPostgres(stack: Stack, work: (node: TestNode) => Promise<void>): Promise<void> {
  return withFarUrl(stack, async (url) => {
    const node = await stack.serve({ DATABASE_URL: url });
    await work(node).finally(() => node.stop());
  });
}
