import fc from 'fast-check';
import { rate as oracle } from 'openskill';
import { ratingsAfter } from './games.js';
import { FIRST_RATING, rate } from './rating.js';

test('two new players become 27.635389 and 22.364611', () => {
  const [[winner], [loser]] = rate([[FIRST_RATING], [FIRST_RATING]], [0, 1]);
  expect([winner.mu, loser.mu, winner.sigma, loser.sigma].map((figure) => figure.toFixed(6))).toEqual([
    '27.635389',
    '22.364611',
    '8.065901',
    '8.065901',
  ]);
});

test('ratings agree with openskill on games with teams and draws', async () => {
  const rating = fc.record({
    mu: fc.double({ min: -10, max: 60, noNaN: true }),
    sigma: fc.double({ min: 0.5, max: 9, noNaN: true }),
    games: fc.nat(5),
  });
  const side = fc.record({ team: fc.array(rating, { minLength: 1, maxLength: 5 }), rank: fc.nat(3) });
  await fc.assert(
    fc.property(fc.array(side, { minLength: 2, maxLength: 8 }), (sides) => {
      const [teams, ranks] = [sides.map(({ team }) => team), sides.map(({ rank }) => rank)];
      const expected = oracle(teams, { rank: ranks, tau: 25 / 300 }).flat();
      rate(teams, ranks)
        .flat()
        .forEach(({ mu, sigma, games }, index) => {
          expect(mu).toBeCloseTo(expected[index].mu, 9);
          expect(sigma).toBeCloseTo(expected[index].sigma, 9);
          expect(games).toBe(teams.flat()[index].games + 1);
        });
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a player who leaves the winning team is rated as a loser, and their teammate as a winner', () => {
  const game = {
    teams: [
      ['stayer', 'leaver'],
      ['c', 'd'],
    ],
    ranks: [0, 1],
    forfeitedIds: ['leaver'],
  };
  const { stayer, leaver, c } = Object.fromEntries(ratingsAfter(game, () => FIRST_RATING));
  expect(stayer.mu).toBeGreaterThan(25);
  expect(leaver).toEqual(c);
});
