import fc from 'fast-check';
import { type Filling, type League, takeSeat, tierAfter, zoneOf } from './league.js';

const LEAGUE: League = { tiers: ['bronze', 'silver', 'gold'], groupSize: 30, promote: 7, demote: 5 };
const zones = (league: League, tier: number, members: number) =>
  Array.from({ length: members }, (_, groupRank) => zoneOf(league, { tier, groupRank, members })[0]).join('');

test.each([
  [1, 30, 'p'.repeat(7) + 's'.repeat(18) + 'd'.repeat(5)],
  [1, 10, 'pppssssssd'],
  [1, 1, 'p'],
  [0, 10, 'pppsssssss'],
  [2, 10, 'sssssssssd'],
])('in tier %i, a group of %i has the zones %s', (tier, members, expected) => {
  expect(zones(LEAGUE, tier, members)).toBe(expected);
});

test('a tier that has been redefined is found by its name, or else by its height', () => {
  const promotedToGold = { league: LEAGUE, tier: 1, groupRank: 0, members: 30 };
  expect(tierAfter(null, LEAGUE)).toBe(0);
  expect(tierAfter(promotedToGold, LEAGUE)).toBe(2);
  expect(tierAfter(promotedToGold, { ...LEAGUE, tiers: ['wood', ...LEAGUE.tiers] })).toBe(3);
  expect(tierAfter(promotedToGold, { ...LEAGUE, tiers: ['low', 'high'] })).toBe(1);
});

test('every group holds one tier, and only the last of each tier is not full', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 4 }),
      fc.array(fc.nat(2), { maxLength: 40 }),
      (groupSize, tiers) => {
        let filling: Filling = {};
        const seats = tiers.map((tier) => {
          const taken = takeSeat({ ...LEAGUE, groupSize }, filling, tier);
          filling = taken.filling;
          return taken.seat;
        });
        const naive = tiers.map(
          (tier, n) =>
            `${tier} ${Math.floor(tiers.slice(0, n).filter((t) => t === tier).length / groupSize)}`,
        );
        expect(seats).toEqual(
          tiers.map((tier, n) => ({ tier, group: [...new Set(naive)].indexOf(naive[n]) + 1 })),
        );
      },
    ),
    { seed: 2027 },
  );
});
