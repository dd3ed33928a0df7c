import 'reflect-metadata';
import fc from 'fast-check';
import { AppError } from '../../kernel/errors.js';
import {
  BooleanField,
  ChoiceField,
  IntegerField,
  ListField,
  NumberField,
  TextField,
  UuidField,
} from './fields.js';
import { ValidationPipe } from './validation.pipe.js';

class Item {
  @NumberField()
  score!: number;
}

class Named {
  @TextField({ maxLength: 3 })
  name!: string;
}

class Request extends Named {
  @IntegerField({ optional: true, min: 1, max: 9 })
  limit: number = 5;

  @BooleanField({ optional: true })
  flag?: boolean;

  @ChoiceField(['top', 'new'], { optional: true })
  sort?: string;

  @UuidField({ optional: true })
  id?: string;

  @ListField(Item, { optional: true, maxItems: 2 })
  items?: Item[];
}

const UUID = '0b9d6c1e-5f3a-4c7d-9e2b-aaaaaaaaaaaa';
const pipe = new ValidationPipe();
const read = (type: 'body' | 'query', input: unknown) => pipe.transform(input, { type, metatype: Request });

test.each([
  ['body', { name: '😀😀😀', extra: 1, limit: null }, { name: '😀😀😀', limit: 5 }],
  ['body', { name: 'a', id: UUID.toUpperCase() }, { name: 'a', limit: 5, id: UUID }],
  ['body', { name: 'a', items: [{ score: -0, extra: 1 }] }, { name: 'a', limit: 5, items: [{ score: 0 }] }],
  ['query', { name: '7', limit: '7', flag: 'false', sort: '' }, { name: '7', limit: 7, flag: false }],
] as const)('reads the %s %j', (type, input, expected) => {
  expect(read(type, input)).toEqual(expected);
});

test.each([
  ['body', { name: undefined }, 'name is required'],
  ['body', { name: 1 }, 'name must be a string'],
  ['body', { name: ' ' }, 'name must not be empty'],
  ['body', { name: 'four' }, 'name must be at most 3 characters'],
  ['body', { name: 'a\0' }, 'name must not hold U+0000'],
  ['body', { name: '\ud800' }, 'lone surrogate'],
  ['body', { limit: '7' }, 'limit must be a whole number from 1 to 9'],
  ['body', { limit: 1.5 }, 'limit must be a whole number'],
  ['body', { sort: 'old' }, 'sort must be one of: top, new'],
  ['body', { id: 'x' }, 'id must be a UUID'],
  ['body', { items: [{}, {}, {}] }, 'items must be a list of at most 2'],
  ['body', { items: [null] }, 'items[0] must be a JSON object'],
  ['body', { items: [{ score: 1 }, { score: 2 ** 53 }] }, 'items[1].score must be a number'],
  ['query', { limit: '0x7' }, 'limit must be a whole number'],
  ['query', { limit: ['1', '2'] }, 'limit must be given once'],
  ['query', { flag: 'yes' }, 'flag must be true or false'],
] as const)('refuses the %s %j', (type, input, detail) => {
  expect(() => read(type, { name: 'a', ...input })).toThrow(detail);
});

test('no value in any field causes anything but a refusal', async () => {
  const field = fc.constantFrom('name', 'limit', 'flag', 'sort', 'id', 'items');
  const property = fc.property(field, fc.jsonValue(), (name, value) => {
    try {
      read('body', { name: 'a', [name]: value });
    } catch (error) {
      expect(error).toBeInstanceOf(AppError);
      expect(error.message).toContain(name);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
