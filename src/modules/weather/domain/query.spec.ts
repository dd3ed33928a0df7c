import fc from 'fast-check';
import { cityNameOf, type CityQuery, placeKey, reportKey } from './query.js';
import { UNITS } from './units.js';

const query = (city: string): CityQuery => ({ city, units: 'metric', lang: 'en' });
const cities = fc.string({ unit: fc.constantFrom(...'aéñåšộжйαά東서:{}, -'), minLength: 1 });
const queries = fc.record({
  city: fc.constantFrom('paris', 'parıs', 'fr:paris', 'metric:en:paris'),
  units: fc.constantFrom(...UNITS),
  lang: fc.constantFrom('en', 'fr', 'pt', 'pt_br'),
});

test('a key ignores case, surrounding spaces and Unicode form', async () => {
  await fc.assert(
    fc.property(cities, fc.constantFrom('NFC', 'NFD'), (city, form) => {
      const respelled = query(` \t${city.toUpperCase().normalize(form)}\u3000`);
      expect(reportKey(respelled)).toBe(reportKey(query(city)));
      expect(placeKey(respelled, false)).toBe(placeKey(query(city), false));
    }),
    { seed: 1 },
  );
});

test('queries that differ in city, units or language never share a key', async () => {
  await fc.assert(
    fc.property(queries, queries, (a, b) => {
      expect(reportKey(a) === reportKey(b)).toBe(
        a.city === b.city && a.units === b.units && a.lang === b.lang,
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the provider gets the name composed and trimmed, and otherwise as typed', () => {
  expect(cityNameOf(query(' São Paulo, BR '.normalize('NFD')))).toBe('São Paulo, BR');
  expect(cityNameOf(query('ลำปาง'))).toBe('ลำปาง');
});
