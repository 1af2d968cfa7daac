import { BadRequestException, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { DECORATORS } from '@nestjs/swagger';
import type { Request } from 'express';

type Parameters = { name: string; in: string }[] | undefined;

/** A mistyped filter would match every row, so a route of the API takes only what it declares with `@ApiQuery`. */
export class KnownParametersGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { path, query } = context.switchToHttp().getRequest<Request>();
    // The page reads its own address, and monitors add parameters to the probes.
    if (!/^\/v1\//i.test(path)) return true;
    const declared =
      (Reflect.getMetadata(DECORATORS.API_PARAMETERS, context.getHandler()) as Parameters) ?? [];
    const known = declared.filter((parameter) => parameter.in === 'query').map(({ name }) => name);
    const unknown = Object.keys(query).filter((name) => !known.includes(name));
    if (unknown.length === 0) return true;
    const names = unknown.map((name) => JSON.stringify(name)).join(', ');
    throw new BadRequestException(
      `unknown parameter ${names}: this route takes ${known.sort().join(', ') || 'none'}`,
    );
  }
}
