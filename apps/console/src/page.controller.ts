import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, sep } from 'node:path';
import { Controller, Get, NotFoundException, Param, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';

const ROOT = dirname(createRequire(import.meta.url).resolve('#package.json'));
/** The page's files as they are written, and its compiled scripts. */
const FOLDERS = ['apps/console/public', 'dist/apps/console/page'].map((folder) => join(ROOT, folder));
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
  private readonly folderOf = new Map(
    FOLDERS.flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => extname(name))
        .map((name) => [name.replaceAll(sep, '/'), folder] as const),
    ),
  );

  @Get()
  page(@Res() response: Response): void {
    this.asset(['index.html'], response);
  }

  @Get('assets/*path')
  asset(@Param('path') path: string[], @Res() response: Response): void {
    const name = path.join('/');
    const root = this.folderOf.get(name);
    if (!root) throw new NotFoundException();
    response.sendFile(name, { root, headers: HEADERS });
  }
}
