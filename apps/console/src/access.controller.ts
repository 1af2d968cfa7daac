import { Controller, Get, Inject, Req } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Request } from 'express';
import { mayWrite, openApiSchema, type Tokens } from '#platform';
import { type Access, accessSchema } from './answers.js';

export const TOKENS = Symbol('tokens');

@ApiTags('operations')
@Controller('v1/access')
export class AccessController {
  constructor(@Inject(TOKENS) private readonly tokens: Tokens) {}

  @Get()
  @ApiOperation({ summary: "Whether the caller's token may change anything" })
  @ApiOkResponse({ schema: openApiSchema(accessSchema) })
  access(@Req() request: Request): Access {
    return { may_write: mayWrite(request, this.tokens.token) };
  }
}
