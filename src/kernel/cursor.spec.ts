import fc from 'fast-check';
import { decodeCursor, encodeCursor } from './cursor.js';

test('a cursor fits in a URL and gives its values back', async () => {
  const value = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
  );
  const property = fc.property(fc.array(value), (values) => {
    const cursor = encodeCursor(values);
    expect(encodeURIComponent(cursor)).toBe(cursor);
    expect(decodeCursor(cursor, (decoded) => decoded)).toEqual(values);
  });
  await fc.assert(property, { seed: 1 });
});

test.each(['', '!', encodeCursor(['text']), Buffer.from('null').toString('base64url')])(
  '%j is refused',
  (cursor) => {
    const read = ([first]: unknown[]) => (typeof first === 'number' ? first : undefined);
    expect(() => decodeCursor(cursor, read)).toThrow('cursor is not one that this list gave out');
  },
);
