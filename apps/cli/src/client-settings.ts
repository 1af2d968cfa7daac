import { z } from 'zod';
import { tokenSetting } from '#platform/settings';

/** The settings of every command that talks to a running server. */
export const clientSettings = {
  url: z
    .url({ protocol: /^https?$/, error: 'expected an address such as http://127.0.0.1:3000' })
    .refine(
      (url) => !/\/\/[^/]*@/.test(url),
      'expected no user or password in it: give the token with --token',
    )
    .default('http://127.0.0.1:3000')
    .meta({ value: 'url', description: "the server's address" }),
  token: tokenSetting("the server's API token"),
};
