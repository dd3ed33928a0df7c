import { eventually } from '../../support/eventually.js';
import type { TestNode } from '../../support/rostrum-process.js';
import { replyWith } from '../../support/weather-stub.js';
import { cachedWeather, DAY, MINUTE, Rig, SECOND, temperatureOf, tierOf, weather } from './rig.js';

const MEMORY_ENTRIES = 5;

let rig: Rig;
let a: TestNode;
let b: TestNode;

beforeAll(async () => {
  rig = await Rig.start({ WEATHER_MEMORY_ENTRIES: String(MEMORY_ENTRIES), WEATHER_TIMEOUT_MS: '20000' });
  [a, b] = await Promise.all([rig.serve(), rig.serve()]);
});
beforeEach(() => rig.reset());
afterAll(() => rig.close());

const redisIsBack = (node: TestNode) =>
  eventually(async () => expect((await node.get('/health/ready')).body.redis).toBe('up'));

test('answers from the provider, then from memory, and from Redis on another node', async () => {
  const first = await weather(a, 'Paris');
  await rig.settled();
  rig.clock.advance(42 * SECOND);
  const replies = [first, await weather(a, 'Paris'), await weather(b, 'Paris'), await weather(b, 'Paris')];
  expect(replies.map(tierOf)).toEqual(['miss', 'memory', 'redis', 'memory']);
  expect(replies.map(({ headers }) => headers.get('age'))).toEqual(['0', '42', '42', '42']);
  for (const { text, headers } of replies) {
    expect([text, headers.get('cache-control')]).toEqual([first.text, 'private, max-age=600']);
  }
  expect(rig.stub.calls.map(({ kind }) => kind)).toEqual(['place', 'weather']);
  expect(await a.metric('rostrum_weather_answers_total', 'tier="miss"')).toBe(1);
  expect(await b.metric('rostrum_weather_answers_total', 'tier="redis"')).toBe(1);
  expect(await b.metric('rostrum_weather_answers_total', 'tier="memory"')).toBe(1);
});

test('drops a city from memory after a minute unused', async () => {
  await weather(a, 'Paris');
  await rig.settled();
  rig.clock.advance(MINUTE + 1);
  await eventually(async () => expect(await a.metric('rostrum_weather_memory_entries')).toBe(0));
  expect(tierOf(await weather(a, 'Paris'))).toBe('redis');
});

test('keeps only the most recently used cities in memory', async () => {
  for (let city = 0; city <= MEMORY_ENTRIES; city++) await weather(a, `City ${city}`);
  expect(await a.metric('rostrum_weather_memory_entries')).toBe(MEMORY_ENTRIES);
  expect([tierOf(await weather(a, 'City 1')), tierOf(await weather(a, 'City 0'))]).toEqual([
    'memory',
    'redis',
  ]);
});

test('refreshes a busy city when its ten minutes are over, also where it was copied late', async () => {
  await weather(a, 'Paris');
  rig.stub.celsius = 20;
  for (let step = 1; step < 12; step++) {
    rig.clock.advance(50 * SECOND);
    expect(tierOf(await weather(a, 'Paris'))).toBe('memory');
  }
  expect(temperatureOf(await weather(b, 'Paris'))).toBe(283.15);
  rig.clock.advance(50 * SECOND);
  const replies = [await weather(a, 'Paris'), await weather(b, 'Paris')];
  expect(replies.map(tierOf)).toEqual(['miss', 'redis']);
  expect(replies.map(temperatureOf)).toEqual([293.15, 293.15]);
});

test('ignores case, spaces and Unicode form, but not units or language', async () => {
  await weather(a, 'Orléans');
  for (const city of ['  orléans ', 'ORLÉANS', 'Orléans'.normalize('NFD')]) {
    expect(tierOf(await weather(a, city, '&units=standard&lang=EN'))).toBe('memory');
  }
  expect(temperatureOf(await weather(a, 'Orléans', '&units=metric'))).toBe(10);
  expect((await weather(a, 'Orléans', '&lang=ru')).body).toMatchObject({
    city: { name: 'Orléans (ru)' },
    list: [{ weather: [{ description: 'небольшой дождь' }] }],
  });
  expect([rig.stub.callsFor('place').length, rig.stub.callsFor('weather').length]).toEqual([1, 3]);
});

test('remembers an unknown city for two minutes', async () => {
  const first = await weather(a, 'Nowhere');
  expect(first).toMatchObject({ status: 200, body: { city: null, list: [], stale: false } });
  expect(first.headers.get('cache-control')).toBe('private, max-age=120');
  rig.clock.advance(59 * SECOND);
  expect([tierOf(await weather(a, 'Nowhere')), tierOf(await weather(b, 'Nowhere'))]).toEqual([
    'memory',
    'redis',
  ]);
  expect(rig.stub.calls).toHaveLength(1);
  rig.clock.advance(61 * SECOND);
  expect(tierOf(await weather(a, 'Nowhere'))).toBe('miss');
  expect(rig.stub.calls).toHaveLength(2);
});

test('remembers coordinates for thirty days', async () => {
  await weather(a, 'Paris');
  await rig.settled();
  rig.clock.advance(29 * DAY);
  expect(tierOf(await weather(b, 'Paris'))).toBe('miss');
  expect(rig.stub.callsFor('place')).toHaveLength(1);
  rig.clock.advance(DAY);
  await weather(b, 'Paris');
  expect(rig.stub.callsFor('place')).toHaveLength(2);
});

test('gives every Redis key an expiry', async () => {
  await weather(a, 'Paris');
  rig.stub.handlers.weather = replyWith(500);
  await weather(a, 'Lyon');
  await rig.settled();
  const keys = await rig.stack.redis.keys('rostrum:weather:*');
  expect(new Set(keys.map((key) => key.split(':')[3]))).toEqual(
    new Set(['rendered', 'place', 'calls', 'pause']),
  );
  for (const key of keys) expect(await rig.stack.redis.callOnKey('TTL', key)).not.toBe(-1);
});

test.each(['rendered', 'place', 'calls'])(
  'gives the same answer when Redis loses its key "%s"',
  async (kind) => {
    const { text } = await weather(a, 'Paris');
    await rig.settled();
    const keys = await rig.stack.redis.keys(`rostrum:weather:*}:${kind}*`);
    expect(keys).not.toEqual([]);
    for (const key of keys) await rig.stack.redis.callOnKey('DEL', key);
    expect((await weather(b, 'Paris')).text).toBe(text);
    rig.clock.advance(10 * MINUTE);
    expect((await weather(b, 'Paris')).text).toBe(text);
  },
);

test('/cached reads both tiers and never calls the provider', async () => {
  const miss = await cachedWeather(a, 'Paris');
  expect(miss).toMatchObject({ status: 200, body: { city: null, list: [] } });
  expect([tierOf(miss), miss.headers.get('cache-control')]).toEqual(['miss', 'private, max-age=0']);
  expect(rig.stub.calls).toEqual([]);
  const { text } = await weather(a, 'Paris');
  await rig.settled();
  const hits = [await cachedWeather(a, 'Paris'), await cachedWeather(b, 'Paris')];
  expect(hits.map((hit) => [tierOf(hit), hit.text])).toEqual([
    ['memory', text],
    ['redis', text],
  ]);
  rig.clock.advance(10 * MINUTE);
  expect((await cachedWeather(a, 'Paris')).body.city).toBeNull();
  expect(rig.stub.calls).toHaveLength(2);
});

test('makes one call per city for a crowd on two nodes', async () => {
  rig.stub.handlers.place = rig.stub.handlers.weather = (_response, usual) => setTimeout(usual, 150);
  const cities = ['Paris', 'Lyon', '{Nice}'];
  const asks = Array.from({ length: 120 }, (_, i) => [i % 2 ? a : b, cities[i % 3]] as const);
  const replies = await Promise.all(asks.map(([node, city]) => weather(node, city)));
  expect(replies.map(({ body }) => body.city.name)).toEqual(asks.map(([, city]) => city));
  expect([rig.stub.callsFor('place').length, rig.stub.callsFor('weather').length]).toEqual([3, 3]);
});

test('takes over from a node that died while fetching', async () => {
  const doomed = await rig.serve({ WEATHER_TIMEOUT_MS: '1000' });
  rig.stub.handlers.weather = () => void doomed.kill();
  await expect(weather(doomed, 'Paris')).rejects.toThrow();
  rig.stub.handlers = {};
  expect(tierOf(await weather(a, 'Paris'))).toBe('miss');
});

test('answers before it writes to Redis, and finishes the write on shutdown', async () => {
  const leaving = await rig.serve();
  const release = rig.stub.hold('weather');
  const reply = weather(leaving, 'Brest');
  await eventually(() => expect(rig.stub.callsFor('weather')).toHaveLength(1));
  await rig.stack.redis.call('CLIENT', 'PAUSE', 10_000, 'WRITE');
  release();
  expect(tierOf(await reply)).toBe('miss');
  expect(await rig.stack.redis.keys('*}:rendered:*brest')).toEqual([]);
  const exit = leaving.stop();
  // Long enough for a node that did not wait to be gone, and its held write with it.
  await Promise.race([exit, new Promise((resolve) => setTimeout(resolve, 250))]);
  await rig.stack.redis.call('CLIENT', 'UNPAUSE');
  expect(await exit).toMatchObject({ code: 0 });
  expect(tierOf(await weather(a, 'Brest'))).toBe('redis');
});

test.each([
  ['paused', () => rig.stack.redis.pause(), () => rig.stack.redis.resume()],
  ['down', () => rig.stack.redis.kill(), () => rig.stack.redis.restart()],
])('goes on with Redis %s, and logs the write that failed', async (state, strike, mend) => {
  const city = `redis ${state}`;
  await strike();
  const crowd = await Promise.all(Array.from({ length: 20 }, () => weather(a, city)));
  expect(crowd.map(temperatureOf)).toEqual(Array(20).fill(283.15));
  expect(rig.stub.calls).toHaveLength(2);
  expect(tierOf(await cachedWeather(b, city))).toBe('miss');
  await eventually(() => expect(a.log).toContain(`${city}","msg":"Weather could not be stored in Redis"`));

  rig.stub.handlers.weather = replyWith(500);
  for (let minute = 1; minute <= 10; minute++) {
    rig.clock.advance(MINUTE);
    expect(tierOf(await weather(a, city))).toBe(minute < 10 ? 'memory' : 'stale');
  }
  expect((await weather(a, 'Lyon')).status).toBe(503);
  expect(rig.stub.calls).toHaveLength(3);

  await mend();
  await Promise.all([redisIsBack(a), redisIsBack(b)]);
  // A cluster whose masters lost sight of each other answers pings before it serves keys again.
  await eventually(async () => {
    rig.reset();
    expect([tierOf(await weather(a, 'Paris')), tierOf(await weather(b, 'Paris'))]).toEqual(['miss', 'redis']);
  });
});
