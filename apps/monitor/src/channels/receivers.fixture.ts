import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export const SECRET = 'SEC-s3cret';
export const KEY = 'k3y-0f-the-r0b0t';

const hmac = (key, content) => createHmac('sha256', key).update(content).digest('base64');
const recent = (times, milliseconds) => times.filter((time) => time > Date.now() - milliseconds).length;

/** What each service's documentation says that it checks. The robots answer errors with HTTP 200. */
const SERVICES = {
  webhook({ headers, raw }) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${raw}`;
    const fresh = Math.abs(headers['webhook-timestamp'] - Date.now() / 1000) < 300;
    if (!fresh || headers['webhook-signature'] !== `v1,${hmac(SECRET, signed)}`) return { status: 401 };
  },
  open() {},
  wecom({ query, body }, times) {
    if (query.get('key') !== KEY)
      return { errcode: 93000, errmsg: `invalid webhook url ${query.get('key')}` };
    if (recent(times, 60_000) >= 20) return { errcode: 45009, errmsg: 'api freq out of limit' };
    if (Buffer.byteLength(body[body.msgtype].content) > 4096)
      return { errcode: 40058, errmsg: 'markdown.content exceed max length 4096' };
  },
  dingtalk({ query, raw, body }, times) {
    const timestamp = query.get('timestamp');
    if (
      Math.abs(timestamp - Date.now()) > 3_600_000 ||
      query.get('sign') !== hmac(SECRET, `${timestamp}\n${SECRET}`)
    )
      return { errcode: 310000, errmsg: 'sign not match' };
    if (!body.markdown.title) return { errcode: 400402, errmsg: 'miss param : markdown->title' };
    if (recent(times, 60_000) >= 20) return { errcode: 410100, errmsg: 'send too fast' };
    if (Buffer.byteLength(raw) > 20_000) return { errcode: 460101, errmsg: 'message too long' };
    if (raw.includes('违禁')) return { errcode: 430102, errmsg: '含有不合适的文本' };
  },
  feishu({ raw, body }, times) {
    if (
      Math.abs(body.timestamp - Date.now() / 1000) > 3600 ||
      body.sign !== hmac(`${body.timestamp}\n${SECRET}`, '')
    )
      return { code: 19021, msg: 'sign match fail or timestamp is not within one hour from current time' };
    if (recent(times, 1000) >= 5 || recent(times, 60_000) >= 100)
      return { code: 11232, msg: 'frequency limited' };
    if (Buffer.byteLength(raw) > 20_480 || !body.content.post.zh_cn)
      return { code: 9499, msg: 'Bad Request' };
  },
};

/** One server for all services. The path /SERVICE/ROOM names a receiver, whose `answer` a test may set. */
export async function startReceivers() {
  const rooms = new Map();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
    const room = rooms.get(pathname);
    const raw = await text(request);
    const call = { query, raw, headers: request.headers, body: JSON.parse(raw), time: Date.now() };
    room.tried.push(call.body);
    if (room.answer) return room.answer(response, request);
    const fault = SERVICES[room.service](
      call,
      room.calls.map(({ time }) => time),
    );
    if (!fault) room.calls.push(call);
    response.statusCode = fault?.status ?? 200;
    response.end(JSON.stringify(fault ?? (room.service === 'feishu' ? { code: 0 } : { errcode: 0 })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    room(service) {
      const path = `/${service}/room${rooms.size}`;
      const url = `http://127.0.0.1:${server.address().port}${path}?key=${KEY}`;
      const room = { service, url, tried: [], calls: [], taken: () => room.calls.map(({ body }) => body) };
      rooms.set(path, room);
      return room;
    },
    close: () => server.close().closeAllConnections(),
  };
}

export async function startSmtp() {
  const mails = [];
  const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const server = new SMTPServer({
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) =>
      password === SECRET ? done(null, { user: username }) : done(refusal(535, `${password} is wrong`)),
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith('gone') ? refusal(550, `no ${address}`) : null),
    async onData(stream, { envelope }, done) {
      const mail = await simpleParser(stream);
      if (mail.text.includes('违禁')) return done(refusal(554, 'spam'));
      mails.push(Object.assign(mail, { recipients: envelope.rcptTo.map(({ address }) => address) }));
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    mails,
    url: (query) => `smtp://bot@corp.example@127.0.0.1:${server.server.address().port}?${query}`,
    close: () => server.close(),
  };
}
