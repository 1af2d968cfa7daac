import { BadRequestException, type PipeTransform } from '@nestjs/common';
import type { SchemaObject } from '@nestjs/swagger';
import { z } from 'zod';
import { parseWith } from '#contracts';
import { QueryError } from '#store';

/** A message can list every unknown key of a body. */
const MAX_MESSAGE_LENGTH = 1000;

/** Checks a body, query or parameter, as in `@Query(validated(schema))`. A fault is a 400 that names it. */
export function validated<Output>(schema: z.ZodType<Output>): PipeTransform<unknown, Output> {
  return {
    transform(value) {
      try {
        return parseWith(schema, value);
      } catch (error) {
        if (error instanceof QueryError) throw error;
        throw new BadRequestException((error as Error).message.slice(0, MAX_MESSAGE_LENGTH));
      }
    },
  };
}

/** A schema as the decorators of @nestjs/swagger take it. */
export function openApiSchema(schema: z.ZodType): SchemaObject {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    unrepresentable: 'any',
  }) as SchemaObject;
}
