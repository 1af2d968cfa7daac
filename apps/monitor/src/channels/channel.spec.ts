import { inspect } from 'node:util';
import { afterAll, describe, expect, it } from 'vitest';
import { HOSTILE, itemOf, itemWith } from '../../../../libs/reports/src/hostile.fixture.js';
import { Channel } from './channel.js';
import { KEY, SECRET, startReceivers, startSmtp } from './receivers.fixture.js';
import { channelSettings } from './settings.js';

const [receivers, smtp] = await Promise.all([startReceivers(), startSmtp()]);
afterAll(() => [receivers, smtp].forEach((server) => server.close()));

const channelOf = (kind, url, secret = SECRET) =>
  new Channel(channelSettings.channel.parse([`ops=${kind}:${url}`])[0], secret);
const alerts = (...items) => ({ id: 'm-1', watch: '地铁', language: 'zh', type: 'alerts', items });
const failureOf = (channel, message = alerts(itemOf())) =>
  channel.send(message).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('a webhook', () => {
  it('gets the items as they are, signed with a plain or a whsec_ secret', async () => {
    const room = receivers.room('webhook');
    const items = [itemOf({ title: HOSTILE[0] })];
    await channelOf('webhook', room.url).send(alerts(...items));
    await channelOf('webhook', room.url, `whsec_${btoa(SECRET)}`).send(alerts(...items));
    expect(room.taken()).toEqual(Array(2).fill({ id: 'm-1', watch: '地铁', type: 'alerts', items }));
    expect((await failureOf(channelOf('webhook', room.url, 'wrong'))).message).toBe('HTTP 401');
  });

  it("is unsigned without a secret, and logs in with its address's user", async () => {
    const room = receivers.room('open');
    await channelOf('webhook', room.url.replace('//', '//me:p%40ss@'), '').send(alerts(itemOf()));
    expect(room.calls[0].headers).not.toHaveProperty('webhook-signature');
    expect(room.calls[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  });

  it('follows no redirect, and heeds Retry-After', async () => {
    const [room, other] = [receivers.room('open'), receivers.room('open')];
    room.answer = (response) => response.writeHead(307, { location: other.url }).end();
    expect((await failureOf(channelOf('webhook', room.url))).message).toContain('redirect');
    expect(other.tried).toEqual([]);
    room.answer = (response) => response.writeHead(429, { 'retry-after': '90' }).end();
    expect((await failureOf(channelOf('webhook', room.url))).verdict.pauseSeconds).toBe(90);
  });
});

describe.each([
  ['wecom', 20, 45009],
  ['dingtalk', 20, 410100],
  ['feishu', 100, 11232],
])('%s', (kind, mostInAMinute, tooFast) => {
  it("takes a message, in which a post's text is no mention, link or markup", async () => {
    const room = receivers.room(kind);
    const channel = channelOf(kind, room.url);
    await channel.send(alerts(itemOf()));
    expect(room.calls[0].raw).toMatch(/Zhaiyao · 地铁.*地铁新线今天开通.*https:\/\/weibo.example\/1\/abc/);
    await channel.send(
      channel.fitted(alerts(...HOSTILE.slice(0, 3).map((text) => itemWith(text, { more: [] })))),
    );
    expect(room.calls[1].raw).toContain('所有人');
    expect(room.calls[1].raw).not.toMatch(/[@<]|\]\(|:\/\/|evil\.|"tag":"at?"|"isAtAll":true/);
  });

  it('gets as many stories as fit, and any one story fits', async () => {
    const room = receivers.room(kind);
    const channel = channelOf(kind, room.url);
    const many = alerts(...Array(300).fill(itemOf()));
    const { length } = channel.fitted(many).items;
    await channel.send(channel.fitted(many));
    expect(length).toBeGreaterThan(20);
    expect((await failureOf(channel, alerts(...many.items.slice(0, length + 4)))).message).toMatch(/^error/);
    const long = itemWith('𠮷'.repeat(20_000), { more: [] });
    const url = `https://a.example/${'x'.repeat(780)}`;
    await channel.send({ ...alerts({ ...long, url, denial: { ...long, url } }), watch: '𠮷'.repeat(40) });
  });

  it('is paced within its rate limit, and left alone when it says so', async () => {
    const room = receivers.room(kind);
    const channel = channelOf(kind, room.url);
    expect(Math.ceil(60 / channel.intervalSeconds)).toBeLessThanOrEqual(mostInAMinute);
    room.calls.push(...Array(mostInAMinute).fill({ time: Date.now() }));
    const { message, verdict } = await failureOf(channel);
    expect(message).toContain(`error ${tooFast}`);
    expect(verdict).toEqual({ refused: false, pauseSeconds: expect.any(Number) });
  });

  it('fails on a wrong key or secret, and on any other answer with HTTP 200', async () => {
    const room = receivers.room(kind);
    const wrong = channelOf(kind, room.url.replace(KEY, 'other-key'), 'wrong');
    expect((await failureOf(wrong)).message).toMatch(/^error (93000|310000|19021): /);
    for (const answer of ['<html>Sign in</html>', 'null', '{}', '']) {
      room.answer = (response) => response.end(answer);
      expect((await failureOf(channelOf(kind, room.url))).message).toContain("not a robot's");
    }
  });

  it('shows no part of its address or secret, though the service quotes them', async () => {
    const room = receivers.room(kind);
    const channel = channelOf(kind, room.url);
    room.answer = (response, { url }) =>
      response.end(JSON.stringify({ errcode: 7, errmsg: `${SECRET} ${KEY} ${url} ${room.url}` }));
    const quoted = await failureOf(channel);
    room.answer = (response) => response.destroy();
    const shown = inspect([quoted, await failureOf(channel), channel], { depth: 9 });
    expect(shown).toContain('error 7');
    expect(shown).not.toMatch(new RegExp(`${SECRET}|${KEY}|127\\.0|room\\d|sign=[^*]`));
  });
});

describe('email', () => {
  it("reaches each recipient as text and HTML, and a post's text makes no header", async () => {
    const channel = channelOf('email', smtp.url('to=a+b@corp.example,c@corp.example'));
    await channel.send(alerts(itemOf({ title: HOSTILE[3] }), itemOf({ title: HOSTILE[5] })));
    const mail = smtp.mails.pop();
    expect(mail.recipients).toEqual(['a+b@corp.example', 'c@corp.example']);
    expect(mail.messageId).toBe('<m-1@corp.example>');
    expect(mail.subject).toMatch(/^Zhaiyao · 地铁 · 2 个事件 · 【新】完 # 标题/);
    expect(mail.headers.has('bcc')).toBe(false);
    expect(mail.text).toContain('市交通局 · 03-01 08:30 · https://weibo.example/1/abc');
    expect(mail.html).toContain('&lt;script&gt;');
  });

  it('tells a wrong password, refused content and a lost recipient apart', async () => {
    const to = 'to=a@corp.example';
    expect(await failureOf(channelOf('email', smtp.url(to), 'hunter2'))).toMatchObject({
      message: 'SMTP 535 *** is wrong',
      verdict: { refused: false },
    });
    const spam = await failureOf(channelOf('email', smtp.url(to)), alerts(itemOf({ title: '违禁' })));
    expect(spam.verdict.refused).toBe(true);
    expect(await failureOf(channelOf('email', smtp.url(`${to}&to=gone@corp.example`)))).toMatchObject({
      message: '1 of 2 recipients refused: SMTP 550 no ***',
      verdict: { final: true },
    });
  });
});

it.each([
  [['https://a.example/?key=TOKEN'], 'NAME=KIND:URL'],
  [['ops=https://a.example/TOKEN'], 'expected a kind'],
  [['ops=wecom:a.example/TOKEN'], 'http or https'],
  [['ops=webhook:file:///TOKEN'], 'http or https'],
  [['ops=email:smtp://me:TOKEN@a.example'], 'to=ADDRESS'],
  [['a-b=wecom:http://a.example/TOKEN', 'A_B=feishu:http://a.example'], 'one name'],
])('refuses the setting %j without quoting it', (given, fault) => {
  const { message } = channelSettings.channel.safeParse(given).error;
  expect(message).toContain(fault);
  expect(message).not.toContain('TOKEN');
});
