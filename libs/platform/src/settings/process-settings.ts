import { z } from 'zod';

export const wholeNumber = (least: number, most: number): z.ZodCoercedNumber =>
  z.coerce.number('expected a number').int('expected a whole number').min(least).max(most);

export const tokenSetting = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(/^[!-~]+$/, 'expected ASCII letters, digits and signs, with no spaces')
    .optional()
    .meta({ value: 'token', description });

/** Where a process listens, who may call it, and what it logs. */
export const processSettings = {
  port: wholeNumber(0, 65_535)
    .default(3000)
    .meta({ value: 'n', description: 'HTTP port; 0 takes a free one' }),
  host: z
    .string()
    .min(1)
    .default('127.0.0.1')
    .meta({ value: 'address', description: 'address to listen on; any but loopback needs --token' }),
  token: tokenSetting('API token; prefer the variable, which other users cannot see'),
  readToken: tokenSetting('a second token, for readers of the page and the API, that can change nothing'),
  logLevel: z
    .enum(['debug', 'info', 'warn', 'error'])
    .default('info')
    .meta({ value: 'level', description: 'debug (each post at each stage), info, warn or error' }),
};
