import fc from 'fast-check';
import { AppError, resultOrRefusal } from '../../../kernel/errors.js';
import { Pseudonyms } from '../../../kernel/pseudonyms.js';
import { type PlayerCommand, PlayerDraft } from './player-draft.js';
import { CreatePlayers, CreateReservedPlayers } from './profile-commands.js';
import { countSignUp, SIGN_UP_WINDOW_MS, type SignUps } from './sign-ups.js';
import { DeletePlayer, FinishErasure, LiftBanIfOver, SetBan } from './status-commands.js';

const NOW = 1000;
const AUDIT = { actor: 'local', action: 'any', target: 'a', detail: {} };
const PROFILE = { playerId: 'a', displayName: 'A', country: null, level: 1 };

function newDraft(reservedIds: string[] = []) {
  const [players, statuses, logins, signUps] = [new Map(), new Map(), new Map(), new Map()];
  const facts = { position: { seq: 0, batchId: '' }, players, statuses, logins, signUps };
  return new PlayerDraft({ ...facts, reservedIds: new Set(reservedIds) }, NOW, new Pseudonyms('key'));
}

interface Model {
  exists: boolean;
  isBanned: boolean;
  isErasing: boolean;
  events: string[];
}

const create = (role: 'server' | 'admin') => (model: Model) => {
  if (model.exists) return 'player_exists';
  if (model.isErasing) return 'erasure_in_progress';
  if (model.isBanned && role === 'server') return 'player_banned';
  model.exists = true;
};

const ban = (isBanned: boolean) => (model: Model) => {
  if (model.isBanned !== isBanned) model.events.push(isBanned ? 'player.banned' : 'player.unbanned');
  model.isBanned = isBanned;
};

const remove = (role: 'server' | 'player') => (model: Model) => {
  if (model.isBanned && role === 'player') return 'player_banned';
  if (!model.isErasing) model.events.push('player.deleted');
  Object.assign(model, { exists: false, isErasing: true });
};

const STEPS: [PlayerCommand, (model: Model) => string | void][] = [
  [new CreatePlayers([PROFILE], ['a'], 'server'), create('server')],
  [new CreatePlayers([PROFILE], ['a'], 'admin'), create('admin')],
  [new SetBan('a', { reason: null, untilMs: NOW + 1 }, AUDIT), ban(true)],
  [new SetBan('a', { reason: null, untilMs: NOW }, AUDIT), () => 'invalid_input'],
  [new SetBan('a', null, AUDIT), ban(false)],
  [new LiftBanIfOver('a'), () => undefined],
  [new DeletePlayer('a', 'deleted-1', 'server', AUDIT), remove('server')],
  [new DeletePlayer('a', 'deleted-1', 'player', AUDIT), remove('player')],
  [new FinishErasure('a', NOW), (model) => void (model.isErasing = false)],
  [new FinishErasure('a', NOW - 1), () => undefined],
];

test('creations, bans and deletions in one batch agree with a naive model', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...STEPS), { maxLength: 20 }), (steps) => {
      const draft = newDraft();
      const model: Model = { exists: false, isBanned: false, isErasing: false, events: [] };
      for (const [command, expected] of steps) {
        const result = resultOrRefusal(() => command.decide(draft));
        expect(result instanceof AppError ? result.code : undefined).toBe(expected(model));
        expect(draft.findPlayer('a')).toEqual(
          model.exists ? { ...PROFILE, isBanned: model.isBanned } : undefined,
        );
      }
      expect(draft.events.map(({ type }) => type)).toEqual(model.events);
    }),
    { seed: 2027, numRuns: 500 },
  );
});

test.each([0, 1])(
  'a chunk of a bulk creation that is repeated does not undo a deletion after run %i',
  (runs) => {
    const draft = newDraft(['a']);
    const chunk = new CreateReservedPlayers([PROFILE]);
    if (runs > 0) expect(chunk.decide(draft)).toHaveLength(1);
    new DeletePlayer('a', 'deleted-1', 'server', AUDIT).decide(draft);
    expect([chunk.decide(draft), draft.findPlayer('a')]).toEqual([[], undefined]);
  },
);

test('a sign-up is refused exactly when the hour that began with the first has had its limit', async () => {
  const pauses = fc.array(fc.constantFrom(0, 1, SIGN_UP_WINDOW_MS / 2, SIGN_UP_WINDOW_MS - 1), {
    maxLength: 30,
  });
  await fc.assert(
    fc.property(pauses, fc.integer({ min: 1, max: 4 }), (pauses, limit) => {
      let [now, admittedAt, tally]: [number, number[], SignUps | undefined] = [0, [], undefined];
      for (const pause of pauses) {
        now += pause;
        if (now - (admittedAt[0] ?? 0) >= SIGN_UP_WINDOW_MS) admittedAt = [];
        const result = resultOrRefusal(() => countSignUp(tally, limit, now));
        expect(result instanceof AppError).toBe(admittedAt.length === limit);
        if (result instanceof AppError) continue;
        tally = result;
        admittedAt.push(now);
      }
    }),
    { seed: 2027 },
  );
});
