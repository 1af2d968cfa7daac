import { applyDecorators } from '@nestjs/common';
import { ApiBadRequestResponse, ApiQuery, type SchemaObject } from '@nestjs/swagger';
import type { z } from 'zod';
import { openApiSchema } from './schemas.js';

/** Describes each field of a schema as a query parameter. */
export function ApiQueries(schema: z.ZodObject): MethodDecorator {
  const fields = Object.entries(openApiSchema(schema).properties ?? {}) as [string, SchemaObject][];
  return applyDecorators(
    ...fields.map(([name, { description, ...field }]) =>
      ApiQuery({ name, description, required: false, schema: field }),
    ),
    ApiBadRequestResponse({ description: 'A parameter is wrong; the message names it' }),
  );
}
