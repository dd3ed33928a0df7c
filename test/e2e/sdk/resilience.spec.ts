import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Rostrum, type RostrumOptions, ScoreQueue } from '../../../sdk/src/index.js';
import { fileStorage } from '../../../sdk/src/node.js';
import { eventually } from '../../support/eventually.js';
import { KEYS } from '../../support/keys.js';
import type { TestNode } from '../../support/rostrum-process.js';
import { Stack } from '../../support/stack.js';
import { BadNetwork } from './bad-network.js';

const DAY_MS = 86_400_000;
const path = { board: 'coins' };

let stack: Stack;
let node: TestNode;
let network: BadNetwork;

beforeAll(async () => {
  stack = await Stack.start({ ...KEYS, DEVICE_LOGIN: 'true' });
  node = await stack.serve();
  network = await BadNetwork.start(node.url);
  await node.put('/boards/coins', { writers: 'player', operator: 'add', max_score: 1000 });
});
afterEach(() => {
  network.reset();
  jest.restoreAllMocks();
});
afterAll(() => {
  network.close();
  return stack.close();
});

function newStorage() {
  return fileStorage(join(stack.folder, randomUUID()));
}

function game(storage = newStorage(), options: Partial<RostrumOptions> = {}) {
  const device = { storage, display_name: 'Ada' };
  return new Rostrum({ baseUrl: network.url, device, retry: { firstDelayMs: 2 }, ...options });
}

async function submit(rostrum: Rostrum, score: number, more = {}) {
  return rostrum.submitScore({ path, body: { user_id: await rostrum.playerId(), score }, ...more });
}

async function totalOf(rostrum: Rostrum) {
  return (await node.get(`/boards/coins/entries/${await rostrum.playerId()}`)).body.score;
}

describe('device login', () => {
  test('calls at the same time share one login, and the device is the same player after a restart', async () => {
    const storage = newStorage();
    const first = game(storage);
    await Promise.all([first.listBoards(), first.listBoards(), first.playerId()]);
    expect(network.seenAt('/auth/device')).toHaveLength(1);
    const user_id = await game(storage).playerId();
    expect(user_id).toBe(await first.playerId());
    expect((await first.getProfile({ path: { user_id } })).data.display_name).toBe('Ada');
    expect(await game().playerId()).not.toBe(user_id);
  });

  test('an expired token is renewed, for calls and for the event stream', async () => {
    const brief = await stack.serve({ PLAYER_TOKEN_SECONDS: '3' });
    const [caller, follower] = [1, 2].map(() => game(newStorage(), { baseUrl: brief.url, retry: false }));
    const [, player_id] = await Promise.all([caller.playerId(), follower.playerId()]);
    const logIn = jest.spyOn(caller, 'logInDevice');
    await node.put('/matchmaking/queues/pair', { size: 2 });
    for (const id of [player_id, 'rival']) await node.post(`/leaderboard/join?queue=pair&player_id=${id}`);
    await sleep(3100);
    await Promise.all([submit(caller, 1), submit(caller, 2)]);
    expect([await totalOf(caller), logIn.mock.calls.length]).toEqual([3, 1]);
    const updates = follower.followMatchmaking(player_id);
    expect((await updates.next()).value.type).toBe('matched');
    await updates.return();
    await brief.kill();
  });

  test('a token that is refused again is an error, not a loop', async () => {
    network.spoil('/boards', 401, 401, 401);
    await expect(game().listBoards()).rejects.toMatchObject({ status: 401 });
    expect(network.seenAt('/boards')).toHaveLength(2);
  });
});

describe('retries', () => {
  test('a score whose answers are lost counts once, and the next score has a key of its own', async () => {
    const rostrum = game();
    network.spoil('/scores', 'lose', 'refuse', 'truncate');
    expect((await submit(rostrum, 5)).data.score).toBe(5);
    expect((await submit(rostrum, 5)).data.score).toBe(10);
    const keys = network.seenAt('/scores').map(({ key }) => key);
    expect([keys.length, new Set(keys).size]).toEqual([5, 2]);
  });

  test("the caller's own key is kept, and Retry-After is waited for", async () => {
    network.spoil('/scores', 503);
    await submit(game(), 1, { headers: { 'idempotency-key': 'mine' } });
    const [first, second] = network.seenAt('/scores');
    expect([first.key, second.key]).toEqual(['mine', 'mine']);
    expect(second.at - first.at).toBeGreaterThan(990);
  });

  test('a long Retry-After and a refusal are thrown at once, and attempts run out', async () => {
    const rostrum = game();
    network.retryAfter = '3600';
    network.spoil('/scores', 429);
    await expect(submit(rostrum, 1)).rejects.toMatchObject({ status: 429, retryAfterSeconds: 3600 });
    await expect(submit(rostrum, 5000)).rejects.toMatchObject({ status: 422 });
    network.usual = 'refuse';
    await expect(submit(rostrum, 1)).rejects.toThrow('fetch failed');
    expect(network.seenAt('/scores')).toHaveLength(1 + 1 + 4);
  });

  test('a call that could take effect twice is repeated only after a 429', async () => {
    const server = game(undefined, { device: undefined, credential: KEYS.SERVER_KEY });
    network.retryAfter = '0';
    network.spoil('/user/create', 429, 'lose');
    await expect(server.createUser({ body: { display_name: 'Once' } })).rejects.toThrow('fetch failed');
    expect(network.seenAt('/user/create')).toHaveLength(2);
  });

  test('a request that hangs is given up and repeated', async () => {
    network.spoil('/scores', 'hang');
    expect((await submit(game(undefined, { retry: { timeoutMs: 1000 } }), 4)).data.score).toBe(4);
  });

  test('a signal ends the wait between attempts', async () => {
    const rostrum = game();
    await rostrum.playerId();
    network.retryAfter = '9';
    network.usual = 503;
    await expect(submit(rostrum, 1, { signal: AbortSignal.timeout(300) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    expect(network.seenAt('/scores').length).toBeLessThan(2);
  });

  test('turned off, a call is sent once and as it was written', async () => {
    network.spoil('/scores', 503);
    await expect(submit(game(undefined, { retry: false }), 1)).rejects.toMatchObject({ status: 503 });
    expect(network.seenAt('/scores').map(({ key }) => key)).toEqual([undefined]);
  });
});

describe('the score queue', () => {
  /** One run of a game: it adds these scores, tries to send, and quits. */
  async function play(storage, ...scores: number[]) {
    const outcomes: unknown[] = [];
    const queue = new ScoreQueue(game(storage, { retry: false }), {
      storage,
      onCounted: (_score, receipt) => outcomes.push(receipt.score),
      onDropped: (_score, code) => outcomes.push(code),
    });
    await Promise.all(scores.map((score) => queue.add({ ...path, score })));
    await queue.flush();
    queue.close();
    return { outcomes, left: (await queue.pending()).length };
  }

  async function playWithLostAnswers(storage, ...scores: number[]) {
    network.spoil('/scores', ...Array(9).fill('lose'));
    expect(await play(storage, ...scores)).toEqual({ outcomes: [], left: scores.length });
    network.reset();
  }

  test.each(['refuse', 'portal', 403])('scores made behind a %s wait for days, in order', async (fault) => {
    const storage = newStorage();
    network.usual = fault;
    expect(await play(storage, 1, 10, 100)).toEqual({ outcomes: [], left: 3 });
    network.reset();
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3 * DAY_MS);
    expect(await play(storage)).toEqual({ outcomes: [1, 11, 111], left: 0 });
  });

  test('a score that counted just before a restart is not counted again', async () => {
    const storage = newStorage();
    await playWithLostAnswers(storage, 1, 10);
    expect(await totalOf(game(storage))).toBe(1);
    expect(await play(storage)).toEqual({ outcomes: [1, 11], left: 0 });
  });

  test('a score that may have counted is not sent again once the service has forgotten its key', async () => {
    const storage = newStorage();
    await playWithLostAnswers(storage, 1, 10);
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + DAY_MS);
    expect(await play(storage)).toEqual({ outcomes: ['outcome_unknown', 11], left: 0 });
  });

  test('a refused score is reported, and holds up no other', async () => {
    expect(await play(newStorage(), 5000, 7)).toEqual({ outcomes: ['score_out_of_bounds', 7], left: 0 });
  });

  test("it tries again by itself, and a proxy's refusal drops nothing", async () => {
    const storage = newStorage();
    const rostrum = game(storage);
    const queue = new ScoreQueue(rostrum, { storage });
    network.retryAfter = '0';
    network.spoil('/scores', 404);
    await queue.add({ ...path, score: 3 });
    await eventually(async () => expect(await totalOf(rostrum)).toBe(3));
    queue.close();
  });
});
