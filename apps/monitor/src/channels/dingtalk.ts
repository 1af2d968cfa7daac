import { createHmac } from 'node:crypto';
import { chatMarkdownOf } from '#reports';
import { chatReportOf, type Message } from './message.js';
import { postJson } from './post-json.js';
import { checkAnswer, type RobotCodes } from './robot-answer.js';
import type { Transport } from './transport.js';

const MAX_BODY_BYTES = 20_000;
const CODES: RobotCodes = {
  tooFast: { 130101: 600, 410100: 600 },
  refused: [430101, 430102, 430103, 430104, 460101],
};

function bodyOf(message: Message): string {
  const report = chatReportOf(message);
  return JSON.stringify({
    msgtype: 'markdown',
    markdown: { title: report.title, text: chatMarkdownOf(report) },
    at: { isAtAll: false },
  });
}

function signed(url: URL, secret: string): URL {
  const [address, timestamp] = [new URL(url), String(Date.now())];
  address.searchParams.set('timestamp', timestamp);
  address.searchParams.set(
    'sign',
    createHmac('sha256', secret).update(`${timestamp}\n${secret}`).digest('base64'),
  );
  return address;
}

/** A custom robot of 钉钉: past 20 messages a minute, it is shut for 10 minutes. */
export const dingtalk = (url: URL, secret?: string): Transport => ({
  intervalSeconds: 3.1,
  fits: (message) => Buffer.byteLength(bodyOf(message)) <= MAX_BODY_BYTES,
  async send(message, signal) {
    checkAnswer(await postJson(secret ? signed(url, secret) : url, bodyOf(message), signal), CODES);
  },
});
