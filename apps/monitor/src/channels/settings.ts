import { z } from 'zod';
import { CHANNEL_KINDS, CHANNEL_NAME, type ChannelKind } from '#contracts';

const FORM = /^(?<name>[^=]+)=(?<kind>\w+):(?<url>.+)$/su;
const MAILBOX = /^[^\s@<>"]+@[^\s@<>"]+$/;
const EMAIL_FORM = 'smtps://USER@HOST?to=ADDRESS&to=ADDRESS, or smtp://, with an optional from=ADDRESS';

export interface ChannelAddress {
  name: string;
  kind: ChannelKind;
  url: URL;
}

export const secretVariableOf = (name: string): string =>
  `ZHAIYAO_CHANNEL_${name.toUpperCase().replaceAll('-', '_')}_SECRET`;

/** A query's + reads as a space, which no mailbox holds. */
export const mailboxesOf = (url: URL, parameter: 'to' | 'from'): string[] =>
  url.searchParams
    .getAll(parameter)
    .flatMap((list) => list.split(/[,;]/))
    .map((mailbox) => mailbox.trim().replaceAll(' ', '+'));

function isMailAddress(url: URL): boolean {
  const [to, from] = [mailboxesOf(url, 'to'), mailboxesOf(url, 'from')];
  return (
    /^smtps?:$/.test(url.protocol) &&
    url.hostname !== '' &&
    to.length > 0 &&
    [...url.searchParams.keys()].every((key) => key === 'to' || key === 'from') &&
    [...to, ...from].every((mailbox) => MAILBOX.test(mailbox))
  );
}

/** The channel, or what is wrong with it. An address is a secret, so no fault quotes one. */
function parseChannel(text: string): ChannelAddress | string {
  const { name, kind: given, url: address } = FORM.exec(text.trim())?.groups ?? {};
  if (!name || !CHANNEL_NAME.test(name))
    return 'expected NAME=KIND:URL, with a name of up to 30 letters, digits, _ and -. In the variable, a comma starts another channel';
  const kind = CHANNEL_KINDS.find((known) => known === given.toLowerCase());
  if (!kind) return `${name}: expected a kind before the address, one of ${CHANNEL_KINDS.join(', ')}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (kind === 'email')
    return url && isMailAddress(url) ? { name, kind, url } : `${name}: expected ${EMAIL_FORM}`;
  return url && /^https?:$/.test(url.protocol)
    ? { name, kind, url }
    : `${name}: expected an http or https address`;
}

const channel = z.string().transform((text, context) => {
  const parsed = parseChannel(text);
  if (typeof parsed !== 'string') return parsed;
  context.addIssue(parsed);
  return z.NEVER;
});

export const channelSettings = {
  channel: z
    .array(channel)
    .refine((all) => new Set(all.map(({ name }) => secretVariableOf(name))).size === all.length, {
      error: 'two channels have one name, but for letter case, _ and -',
      when: ({ issues }) => issues.length === 0,
    })
    .default([])
    .meta({
      value: 'name=kind:url',
      repeatable: true,
      description: `where watches may send: ${CHANNEL_KINDS.join(', ')}. Its secret goes in ZHAIYAO_CHANNEL_<NAME>_SECRET`,
    }),
};

export type ChannelSettings = z.output<z.ZodObject<typeof channelSettings>>;
