import fc from 'fast-check';
import { NO_COUNTRY } from './entry.js';
import { FinalRanks } from './final-ranks.js';

const entries = fc.array(
  fc.record({ country: fc.constantFrom('tr', 'na', NO_COUNTRY), group: fc.option(fc.nat(3)) }),
  { maxLength: 40 },
);

test('each rank counts the entries ahead on the board, in the country and in the group', async () => {
  await fc.assert(
    fc.property(entries, (entries) => {
      const ranks = new FinalRanks();
      entries.forEach(({ country, group }, rank) => {
        const ahead = entries.slice(0, rank);
        expect(ranks.next(country, group)).toEqual({
          rank,
          countryRank:
            country === NO_COUNTRY ? null : ahead.filter((other) => other.country === country).length,
          groupRank: group === null ? null : ahead.filter((other) => other.group === group).length,
        });
      });
      expect(ranks.total).toBe(entries.length);
    }),
    { seed: 2027 },
  );
});
