import type { OpenAPIObject } from '@nestjs/swagger';
import { type Operation, pathsOf, type Route, routesOf } from './operations.js';

type Parameter = Exclude<NonNullable<Operation['parameters']>[number], { $ref: string }>;
type Response = Exclude<NonNullable<Operation['responses'][string]>, { $ref: string }>;

const PLACEHOLDER = /\{\w+\}/;
const JSON_TYPE = 'application/json';

/**
 * OpenAPI forbids two paths that differ only in a parameter's name, such as `/leaderboard/{country}` and
 * `/leaderboard/{leaderboard_id}`. They become one operation, which keeps the exact routes under `x-variants`.
 */
export function mergeVariants(document: OpenAPIObject): void {
  const groups = Map.groupBy(routesOf(document), ({ method, path }) =>
    [method, path.split(PLACEHOLDER)].join(),
  );
  document.paths = pathsOf(
    [...groups.values()].flatMap(([first, second]) =>
      first && second ? merge(first, second) : (first ?? []),
    ),
  );
}

function merge(first: Route, second: Route): Route {
  const [a, b] = [first.operation, second.operation];
  const parameters = [...(a.parameters ?? []), ...(b.parameters ?? [])] as Parameter[];
  const keys = parameters.filter((parameter) => parameter.in === 'path');
  const name = keys.map((key) => key.name).join('_or_');
  const example = keys.map(({ schema }) => (schema as { example?: string }).example).find(Boolean);
  const key: Parameter = { name, in: 'path', required: true, schema: { type: 'string', example } };
  const successes = [a.responses[200], b.responses[200]] as Response[];
  const oneOf = successes.flatMap(({ content }) => content?.[JSON_TYPE]?.schema ?? []);
  const operation: Operation = {
    ...a,
    operationId: `${a.operationId}Or${b.operationId.replace(/^[a-z]+/, '')}`,
    summary: `${a.summary}, or ${b.summary?.toLowerCase()}`,
    description: [first, second].map(describe).join('\n\n'),
    parameters: [key, ...parameters.filter((parameter) => parameter.in !== 'path')],
    responses: {
      ...b.responses,
      ...a.responses,
      200: { ...(successes[0] as Response), content: { [JSON_TYPE]: { schema: { oneOf } } } },
    },
    'x-variants': { [first.path]: a, [second.path]: b },
  };
  return { method: first.method, path: first.path.replace(PLACEHOLDER, `{${name}}`), operation };
}

function describe({ path, operation: { summary, description = '' } }: Route): string {
  return `\`${path}\`: ${summary}. ${description}`.trim();
}
