import { chatMarkdownOf } from '#reports';
import { chatReportOf, type Message } from './message.js';
import { postJson } from './post-json.js';
import { checkAnswer, type RobotCodes } from './robot-answer.js';
import type { Transport } from './transport.js';

const MAX_CONTENT_BYTES = 4096;
const CODES: RobotCodes = { tooFast: { 45009: 60 }, refused: [40058, 45002] };

const contentOf = (message: Message): string => chatMarkdownOf(chatReportOf(message));

/** A group robot of 企业微信: 20 messages a minute. It has no signature, as the key in its address is the secret. */
export const wecom = (url: URL): Transport => ({
  intervalSeconds: 3.1,
  fits: (message) => Buffer.byteLength(contentOf(message)) <= MAX_CONTENT_BYTES,
  async send(message, signal) {
    const body = JSON.stringify({ msgtype: 'markdown', markdown: { content: contentOf(message) } });
    checkAnswer(await postJson(url, body, signal), CODES);
  },
});
