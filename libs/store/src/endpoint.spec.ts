import pg from 'pg';
import { expect, it } from 'vitest';
import { serverEndpoint } from './endpoint.js';

const partsOf = (url) => {
  const { user, password, host, port, database } = new pg.Client(serverEndpoint(url).config);
  return [user, password, host, port, database];
};

it.each(['p@ss', 'pa/ss', '123/a@b', 'a#b?c:d', '100% 密码/', 'Zm9v+/=='])(
  'takes the password %s, raw or encoded',
  (password) => {
    for (const written of [password, encodeURIComponent(password)]) {
      expect(partsOf(`postgres://me@org:${written}@db:6432/posts?application_name=a@b`)).toEqual([
        'me@org',
        password,
        'db',
        6432,
        'posts',
      ]);
    }
  },
);

it('leaves an address without a password as it is', () => {
  expect(partsOf('postgres://db:6432/posts?user=me@org&password=x')).toEqual([
    'me@org',
    'x',
    'db',
    6432,
    'posts',
  ]);
});
