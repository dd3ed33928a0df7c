import { Client } from '../../support/client.js';
import { eventually } from '../../support/eventually.js';
import { head, outcomeOf, RawConnection } from '../../support/raw-http.js';
import { Stack } from '../../support/stack.js';
import { Balancer } from './balancer.js';
import { Scorers } from './scorers.js';

let stack: Stack;

beforeAll(async () => {
  stack = await Stack.start();
});
afterAll(() => stack.close());

test('an API node runs no jobs, and a worker serves only health and metrics', async () => {
  const api = await stack.serve({}, 'api');
  const runs = async () => {
    const { queues } = (await api.get('/admin/queues/api/queues')).body;
    return queues.reduce((sum, { counts }) => sum + counts.completed + counts.delayed + counts.active, 0);
  };
  expect(await runs()).toBe(0);
  const worker = await stack.serve({}, 'worker');
  await eventually(async () => expect(await runs()).toBeGreaterThan(0));
  const paths = ['/health/ready', '/metrics', '/events', '/admin/queues'];
  const replies = await Promise.all(paths.map((path) => worker.get(path)));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 404, 404]);
  await api.stop();
});

test('shutdown finishes the requests in flight, and waits for no unused connection', async () => {
  const node = await stack.serve({}, 'api');
  const unlock = await stack.postgres.lock('events');
  const unused = await RawConnection.open(node.url);
  const waiting = await RawConnection.open(node.url, head('GET /events'));
  await eventually(async () =>
    expect(await stack.postgres.query('SELECT FROM pg_locks WHERE NOT granted')).not.toEqual([]),
  );
  const stopped = node.stop();
  await unused.closed;
  // Unused connections may be closed a moment before the listener is.
  await eventually(() => expect(RawConnection.open(node.url)).rejects.toThrow('ECONNREFUSED'));
  await unlock();
  expect(outcomeOf(await waiting.closed)).toEqual([200, undefined]);
  expect(await stopped).toMatchObject({ code: 0, stderr: '' });
});

test('a rolling restart under load fails no request and loses no point', async () => {
  const balancer = new Balancer();
  const addNode = async () => {
    const node = await stack.serve({ SHUTDOWN_DELAY_MS: '1500' }, 'api');
    balancer.nodes.add(node.url);
    await eventually(() => expect(balancer.ready).toContain(node.url));
    return node;
  };
  try {
    const oldNodes = await Promise.all([addNode(), addNode()]);
    const scorers = await Scorers.start(new Client(await balancer.listen()));
    for (const node of oldNodes) {
      await addNode();
      expect((await node.stop()).code).toBe(0);
    }
    await scorers.stopAndCheck();
  } finally {
    balancer.close();
  }
}, 180_000);
