import fc from 'fast-check';
import { RANGE_SIZE, RangeCounts, TOP } from './range-counts.js';

const compare = (a, b) => a.sortKey - b.sortKey || (a.stamp < b.stamp ? -1 : Number(a.stamp > b.stamp));
const walk = (list, range) => list.filter((entry) => compare(entry, range) >= 0).slice(0, range.size);
const surveyOf = (entries) => ({
  starts: entries.filter((_, n) => n % RANGE_SIZE === 0),
  countries: entries.map(({ country }) => country).join(''),
});
const entries = (maxLength, maxKey) =>
  fc.array(fc.record({ sortKey: fc.nat(maxKey), country: fc.constantFrom('no', 'tr', 'tr', 'de') }), {
    maxLength,
    size: 'max',
  });

test('ranks and pages from the counts are those of a sorted list, as entries come and go', async () => {
  const check = (first, later, start, country) => {
    const all = [...first, ...later].map((entry, n) => ({ ...entry, stamp: `${n}` }));
    const counts = new RangeCounts();
    counts.split(TOP, surveyOf(all.slice(0, first.length).sort(compare)));
    for (const entry of all.slice(first.length)) counts.add(entry, entry.country, 1);
    for (const entry of all.filter((_, n) => n % 7 === 0)) counts.add(entry, entry.country, -1);
    const list = all.filter((_, n) => n % 7 !== 0).sort(compare);
    for (const range of counts.crowdedRanges()) counts.split(range, surveyOf(walk(list, range)));
    expect(counts.crowdedRanges()).toEqual([]);

    const isListed = (entry) => !country || entry.country === country;
    const page = [...counts.slices(start, start + 50, country)].flatMap(({ skip, take, ...range }) =>
      walk(list, range)
        .filter(isListed)
        .slice(skip, skip + take),
    );
    expect(page).toEqual(list.filter(isListed).slice(start, start + 50));
    expect(counts.total(country)).toBe(list.filter(isListed).length);
    for (const entry of page) {
      const range = counts.locate(entry, entry.country);
      const above = walk(list, range).filter((other) => compare(other, entry) < 0);
      const isCompatriot = (other) => other.country === entry.country;
      expect([
        range.before + above.length,
        range.beforeInCountry + above.filter(isCompatriot).length,
      ]).toEqual([list.indexOf(entry), list.filter(isCompatriot).indexOf(entry)]);
    }
  };
  const country = fc.constantFrom(undefined, 'tr', 'no', 'zz');
  await fc.assert(fc.property(entries(6000, 500), entries(900, 1), fc.nat(4500), country, check), {
    seed: 21,
    numRuns: 40,
  });
});
