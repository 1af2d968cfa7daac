import { unescape } from 'node:querystring';
import { createTransport } from 'nodemailer';
import { isLoopback } from '#platform';
import { htmlOf, plainTextOf } from '#reports';
import { reportOf } from './message.js';
import { mailboxesOf } from './settings.js';
import { SendError, type Transport } from './transport.js';

interface SmtpError extends Error {
  command?: string;
  response?: string;
  responseCode?: number;
}

/** Only a verdict on the content is final: a wrong password or recipient can be mended. */
function failureOf(error: SmtpError): Error {
  const { command, response, responseCode } = error;
  if (!responseCode) return error;
  return new SendError(`SMTP ${response}`, {
    refused: command === 'DATA' && [552, 554].includes(responseCode),
  });
}

/** `smtps://USER@HOST?to=ADDRESS`, whose password is the secret unless the address holds one. */
export function email(url: URL, secret?: string): Transport {
  const [user, pass] = [unescape(url.username), secret ?? unescape(url.password)];
  const to = mailboxesOf(url, 'to');
  const [from = user.includes('@') ? user : to[0]] = mailboxesOf(url, 'from');
  const secure = url.protocol === 'smtps:';
  const local = isLoopback(url.hostname);
  const mailer = createTransport({
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    // A password never crosses a network in the clear, and a relay on this machine seldom has a good certificate.
    requireTLS: user !== '' && !local,
    tls: { rejectUnauthorized: secure || !local },
    auth: user ? { user, pass } : undefined,
  });
  return {
    intervalSeconds: 1,
    fits: () => true,
    async send(message, signal) {
      const report = reportOf(message);
      const [first] = message.type === 'alerts' ? report.entries : [];
      const { rejectedErrors = [] } = await mailer
        .sendMail({
          from: { name: 'Zhaiyao', address: from },
          to,
          subject: first ? `${report.title} · ${first.line.text}` : report.title,
          messageId: `<${message.id}@${from.split('@')[1]}>`,
          headers: { 'auto-submitted': 'auto-generated' },
          text: plainTextOf(report),
          html: htmlOf(report),
          signal,
        })
        .catch((error: SmtpError) => Promise.reject(failureOf(error)));
      if (rejectedErrors.length === 0) return;
      const faults = rejectedErrors as SmtpError[];
      throw new SendError(`${faults.length} of ${to.length} recipients refused: SMTP ${faults[0].response}`, {
        // The others have it, and would get it again with each attempt.
        final: faults.every(({ responseCode = 0 }) => responseCode >= 500),
      });
    },
  };
}
