import { once } from 'node:events';
import { createServer } from 'node:net';
import { claimPort, freePort } from './scratch.js';

test('a port is given out once, even while nothing listens on it', async () => {
  expect(await claimPort(await freePort())).toBe(false);
});

test('a port that another program listens on is not given out', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  expect(await claimPort(server.address().port)).toBe(false);
  server.close();
});
