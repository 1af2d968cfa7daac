import {
  BadRequestException,
  type CallHandler,
  type ExecutionContext,
  type HttpException,
  type NestInterceptor,
  PayloadTooLargeException,
  RequestTimeoutException,
  ServiceUnavailableException,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, Response } from 'express';
import { finalize, from, mergeMap, type Observable } from 'rxjs';
import { JsonLimitError, parseJson } from '#posts';
import { readBody, textOf } from './read-body.js';
import { Upload, UploadBudget } from './upload-budget.js';

/** Gives a route its body as text, to parse by itself. */
export const UnparsedBody = Reflector.createDecorator<void>();
/** Gives a route its body as a Buffer. */
export const RawBody = Reflector.createDecorator<void>();

/** The refusal for an error of parseJson. */
export function jsonFault(error: unknown, place = 'the body'): HttpException {
  const { message } = error as Error;
  return error instanceof JsonLimitError
    ? new PayloadTooLargeException(`${place} is refused: ${message}`)
    : new BadRequestException(`${place} is not JSON: ${message}`);
}

function jsonOf(text: string): unknown {
  try {
    return text ? parseJson(text) : {};
  } catch (error) {
    throw jsonFault(error);
  }
}

function hasBody({ method, headers }: Request): boolean {
  return (
    method !== 'GET' && method !== 'HEAD' && ('content-length' in headers || 'transfer-encoding' in headers)
  );
}

/** Reads a body as JSON, whatever its content type. Unlike middleware, it knows when the route is done with it. */
export class BodyInterceptor implements NestInterceptor {
  private readonly budget = new UploadBudget();
  private readonly reflector = new Reflector();

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<Request>();
    if (!hasBody(request)) return next.handle();
    const response = context.switchToHttp().getResponse<Response>();
    const isUnparsed = this.reflector.get(UnparsedBody, context.getHandler()) !== undefined;
    const isRaw = this.reflector.get(RawBody, context.getHandler()) !== undefined;
    const upload = new Upload();
    const read = readBody(request, upload, this.budget).then(
      (bytes) => void (request.body = isRaw ? bytes : isUnparsed ? textOf(bytes) : jsonOf(textOf(bytes))),
      (error: unknown) => {
        if (error instanceof RequestTimeoutException) response.set('connection', 'close');
        if (error instanceof ServiceUnavailableException) response.set('retry-after', '2');
        throw error;
      },
    );
    return from(read).pipe(
      mergeMap(() => next.handle()),
      finalize(() => this.budget.release(upload)),
    );
  }
}
