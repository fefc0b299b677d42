import { z } from 'zod';
import { output } from './parameters.js';
import type { Route } from './route.js';

const problemSchema = z.object({
  detail: z.array(z.object({ loc: z.array(z.string()), msg: z.string(), type: z.string() })),
});

export function hasRows({ reply }: Route): boolean {
  return reply instanceof z.ZodObject && ('results' in reply.shape || 'result' in reply.shape);
}

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

function operationOf(route: Route): object {
  const { properties = {}, required = [] } = jsonSchema(
    route.input.extend(hasRows(route) ? output.shape : {}),
    'input',
  );
  const json = (schema: z.ZodType): object => ({ 'application/json': { schema: jsonSchema(schema, 'output') } });
  return {
    summary: route.summary,
    parameters: Object.entries(properties).map(([name, schema]) => ({
      name,
      in: route.path.includes(`{${name}}`) ? 'path' : 'query',
      required: required.includes(name),
      description: typeof schema === 'object' ? schema.description : undefined,
      schema,
    })),
    responses: {
      200: {
        description: 'The reply',
        content: { ...json(route.reply), ...(hasRows(route) && { 'text/csv': { schema: { type: 'string' } } }) },
      },
      422: { description: 'A parameter is wrong, and `loc` names it', content: json(problemSchema) },
    },
  };
}

/** OpenAPI 3.1, whose schemas are plain JSON Schema, which zod writes itself. */
export function openApiOf(routes: readonly Route[], version: string): object {
  return {
    openapi: '3.1.0',
    info: {
      title: 'oonipipe',
      version,
      description:
        'Observations, judgments and events derived from OONI measurements. A parameter that a route does not know is ignored, and named in the header X-Ignored-Parameters and in the field ignored_parameters of the reply.',
    },
    paths: Object.fromEntries(routes.map((route) => [route.path, { get: operationOf(route) }])),
  };
}
