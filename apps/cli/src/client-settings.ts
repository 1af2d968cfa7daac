import { z } from 'zod';

/** The settings of every command that talks to a running server. */
export const clientSettings = {
  url: z
    .url({ protocol: /^https?$/, error: 'expected an address such as http://127.0.0.1:3000' })
    .default('http://127.0.0.1:3000')
    .meta({ value: 'url', description: "the server's address" }),
  token: z.string().optional().meta({ value: 'token', description: "the server's API token" }),
};
