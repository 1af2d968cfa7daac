import { unescape } from 'node:querystring';
import type { ChannelKind } from '#contracts';
import { dingtalk } from './dingtalk.js';
import { email } from './email.js';
import { feishu } from './feishu.js';
import type { Message } from './message.js';
import { type ChannelAddress, mailboxesOf, secretVariableOf } from './settings.js';
import { SendError, type Transport } from './transport.js';
import { webhook } from './webhook.js';
import { wecom } from './wecom.js';

export const SEND_TIMEOUT_SECONDS = 15;
const MAX_ERROR_LENGTH = 200;
/** A shorter part of an address, such as v2, is no secret and would be found everywhere. */
const SHORTEST_SECRET = 4;

const TRANSPORTS: Record<ChannelKind, (url: URL, secret?: string) => Transport> = {
  webhook,
  wecom,
  feishu,
  dingtalk,
  email,
};

function secretsOf(url: URL, secret = ''): string[] {
  const { username, password, hostname, pathname, search } = url;
  const parts = [
    username,
    hostname,
    ...pathname.split('/'),
    ...search.split(/[?&][^=]*=/),
    ...mailboxesOf(url, 'to'),
  ];
  return [secret, password, ...parts.filter((part) => part.length >= SHORTEST_SECRET)]
    .flatMap((part) => [part, unescape(part)])
    .filter(Boolean)
    .sort((one, other) => other.length - one.length);
}

/** A named place to send to. Its address and secret stay inside: no error that it throws holds a part of them. */
export class Channel {
  readonly name: string;
  readonly kind: ChannelKind;
  readonly #transport: Transport;
  readonly #secrets: string[];

  constructor(
    { name, kind, url }: ChannelAddress,
    secret = process.env[secretVariableOf(name)]?.trim() || undefined,
  ) {
    this.name = name;
    this.kind = kind;
    this.#transport = TRANSPORTS[kind](url, secret);
    this.#secrets = secretsOf(url, secret);
  }

  get intervalSeconds(): number {
    return this.#transport.intervalSeconds;
  }

  /** The message with as many of its first items as the service takes. */
  fitted(message: Message): Message {
    const shortened = (length: number): Message =>
      ({ ...message, items: message.items.slice(0, length) }) as Message;
    if (this.#transport.fits(message)) return message;
    let length = 1;
    while (length + 1 < message.items.length && this.#transport.fits(shortened(length + 1))) length++;
    return shortened(length);
  }

  /** Throws nothing but a `SendError`. */
  async send(message: Message): Promise<void> {
    const timeout = AbortSignal.timeout(SEND_TIMEOUT_SECONDS * 1000);
    try {
      await this.#transport.send(message, timeout);
    } catch (error) {
      if (timeout.aborted) throw new SendError(`no answer in ${SEND_TIMEOUT_SECONDS} s`);
      if (error instanceof SendError) throw new SendError(this.#redacted(error.message), error.verdict);
      const { code, message: reason } = error as NodeJS.ErrnoException;
      throw new SendError(`cannot send: ${this.#redacted(reason || String(code))}`);
    }
  }

  /** A service may quote the request, so addresses, ports and anything like a signature go too. */
  #redacted(text: string): string {
    const bare = text.replace(/\w+:\/\/\S+|[\w+/=%-]{24,}|(?<=\bE[A-Z_]{4,} ).*/g, '***');
    return this.#secrets
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), bare)
      .replace(/[\p{Cc}]/gu, ' ')
      .slice(0, MAX_ERROR_LENGTH)
      .toWellFormed();
  }
}
