import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Controller, Get, NotFoundException, Param, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';

/** The page is not compiled, so it is not under dist. */
const FOLDER = fileURLToPath(import.meta.url.replace(/(?:dist\/)?(apps\/console)\/src\/[^/]+$/, '$1/public'));
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

@ApiExcludeController()
@Controller()
export class PageController {
  private readonly files = new Set(readdirSync(FOLDER));

  @Get()
  page(@Res() response: Response): void {
    this.asset('index.html', response);
  }

  @Get('assets/:name')
  asset(@Param('name') name: string, @Res() response: Response): void {
    if (!this.files.has(name)) throw new NotFoundException();
    response.sendFile(name, { root: FOLDER, headers: HEADERS });
  }
}
