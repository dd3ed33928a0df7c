import type { Type } from '@nestjs/common';
import {
  getMetadataStorage,
  type MetadataStorage,
  ValidationTypes,
  type ValidatorConstraintInterface,
} from 'class-validator';
import { FIELD_CONSTRAINT, type FieldDefinition } from './field.js';

type Metadata = ReturnType<MetadataStorage['getTargetValidationMetadatas']>[number];
type Condition = (object: object, value: unknown) => boolean;

export interface Check {
  metadata: Metadata;
  validator: ValidatorConstraintInterface;
}

export interface FieldPlan {
  name: string;
  definition: FieldDefinition;
  isOptional: boolean;
  /** From `@ValidateIf`. */
  conditions: Condition[];
  checks: Check[];
}

const plans = new Map<Type, FieldPlan[]>();

/** A class's class-validator constraints, looked up once. `validateSync` would search for them on every call. */
export function planOf(type: Type): FieldPlan[] {
  return plans.getOrInsertComputed(type, makePlan);
}

/** What `@ApiProperty` says of a property. */
function documentedTypeOf(type: Type, name: string): unknown {
  const schema = Reflect.getMetadata('swagger/apiModelProperties', type.prototype as object, name) as
    { type?: unknown } | undefined;
  const declared: unknown =
    schema?.type ?? Reflect.getMetadata('design:type', type.prototype as object, name);
  const isLazy = typeof declared === 'function' && !declared.prototype;
  return [isLazy ? (declared as () => unknown)() : declared].flat()[0];
}

function makePlan(type: Type): FieldPlan[] {
  const metadatas = getMetadataStorage().getTargetValidationMetadatas(type, '', true, false);
  if (metadatas.length === 0)
    throw new Error(`${type.name} must declare its fields with validation decorators`);
  // Decorators are applied from the last to the first, and their messages are wanted as written.
  return [...Map.groupBy(metadatas, ({ propertyName }) => propertyName)].map(([name, ofField]) =>
    planField(type, name, ofField.toReversed()),
  );
}

function planField(type: Type, name: string, metadatas: Metadata[]): FieldPlan {
  const own = metadatas.find((metadata) => metadata.name === FIELD_CONSTRAINT);
  const definition =
    (own?.constraints[0] as FieldDefinition | undefined) ?? stockDefinition(type, name, metadatas);
  const conditionals = metadatas.filter(
    (metadata) => metadata.type === ValidationTypes.CONDITIONAL_VALIDATION,
  );
  return {
    name,
    definition,
    isOptional:
      definition.optional === true || conditionals.some((metadata) => metadata.name === 'isOptional'),
    conditions: conditionals.map(({ constraints }) => constraints[0] as Condition),
    checks: [...new Set([own ?? [], metadatas].flat())].flatMap(checksOf),
  };
}

function checksOf(metadata: Metadata): Check[] {
  if (!metadata.constraintCls) return [];
  return getMetadataStorage()
    .getTargetValidatorConstraints(metadata.constraintCls)
    .map(({ instance }) => ({ metadata, validator: instance }));
}

/** A property with stock decorators alone is read as the type that it declares. */
function stockDefinition(type: Type, name: string, metadatas: Metadata[]): FieldDefinition {
  const declared = documentedTypeOf(type, name);
  if (metadatas.some((metadata) => metadata.type === ValidationTypes.NESTED_VALIDATION)) {
    if (typeof declared !== 'function' || declared === Array || declared === Object)
      throw new Error(`${type.name}.${name} must name its class, as in @ApiProperty({ type: [Item] })`);
    return { schema: {}, nested: declared as Type<object> };
  }
  const isList = Reflect.getMetadata('design:type', type.prototype as object, name) === Array;
  const isNumber = declared === Number || declared === 'number' || declared === 'integer';
  const read = isNumber ? numberFromText : declared === Boolean ? booleanFromText : String;
  return isList
    ? { schema: {}, fromText: (text) => [read(text)], fromTexts: (texts) => texts.map((text) => read(text)) }
    : { schema: {}, fromText: read };
}

/** Many languages print a small number with an exponent, as in 5e-05. */
export function numberFromText(text: string): unknown {
  return /^-?\d+(\.\d+)?(e-\d+)?$/i.test(text) ? Number(text) : text;
}

export function booleanFromText(text: string): unknown {
  return text === 'true' || text === 'false' ? text === 'true' : text;
}
