import { createHmac } from 'node:crypto';
import { fullWidth, type Line, withOrigin } from '#reports';
import { chatReportOf, type Message } from './message.js';
import { postJson } from './post-json.js';
import { checkAnswer, type RobotCodes } from './robot-answer.js';
import type { Transport } from './transport.js';

const MAX_BODY_BYTES = 20_000;
const CODES: RobotCodes = { tooFast: { 11232: 30 }, refused: [] };

function paragraph(text: string, link: Line['link'] = null): object[] {
  const words = { tag: 'text', text: fullWidth(link && text ? `${text} · ` : text) };
  return link ? [words, { tag: 'a', text: link.text, href: link.url }] : [words];
}

/** Unlike in 钉钉, the time and the secret are the key, and the signed text is empty. */
function signatureOf(secret: string): { timestamp: string; sign: string } {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return { timestamp, sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64') };
}

function bodyOf(message: Message, secret?: string): string {
  const { title, lead, entries } = chatReportOf(message);
  const content = [
    ...lead.map((text) => paragraph(text)),
    ...entries.flatMap((entry, index) => [
      ...(lead.length + index > 0 ? [paragraph('')] : []),
      paragraph(entry.line.text),
      ...(entry.excerpt ? [paragraph(entry.excerpt)] : []),
      paragraph(entry.details, entry.line.link),
      ...entry.related.map((line) => paragraph(withOrigin(line), line.link)),
    ]),
  ];
  return JSON.stringify({
    ...(secret && signatureOf(secret)),
    msg_type: 'post',
    content: { post: { zh_cn: { title, content } } },
  });
}

/** A custom robot of 飞书 or Lark: 5 messages a second, and 100 a minute. */
export const feishu = (url: URL, secret?: string): Transport => ({
  intervalSeconds: 0.65,
  fits: (message) => Buffer.byteLength(bodyOf(message, secret)) <= MAX_BODY_BYTES,
  async send(message, signal) {
    checkAnswer(await postJson(url, bodyOf(message, secret), signal), CODES);
  },
});
