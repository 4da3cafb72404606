import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote, redact, redactJson } from '../src/index.ts';

test.each([
  ['postgres://me:a/b+c@db/shop', 'postgres://***@db/shop'],
  ['postgres://me:12/34@db:5432/shop', 'postgres://***@db:5432/shop'],
  ['redis://:p@s#s?/x@cache:6379 is away', 'redis://***@cache:6379 is away'],
  ['https://s3cret@example.com/a', 'https://***@example.com/a'],
  ['amqp://a:b@one,amqp://c:d@two', 'amqp://***@one,amqp://***@two'],
  ['https://example.com/?next=ftp://me:pw@files/a', 'https://example.com/?next=ftp://***@files/a'],
  ['GET /maps?q=Paris&key=AIza-1&page=2 failed', 'GET /maps?q=Paris&key=***&page=2 failed'],
  ["'https://example.com/a.csv?sv=2024&sig=a%2Fb%3D'", "'https://example.com/a.csv?sv=2024&sig=***'"],
  ['/a?X-Amz-Credential=AK/1&X-Amz-Signature=f00', '/a?X-Amz-Credential=***&X-Amz-Signature=***'],
  ['host=db password=a&b;!c user=me', 'host=db password=*** user=me'],
  ["host=db password = 'it\\'s two' user=me", 'host=db password = *** user=me'],
  ['Server=db;Password=two words;User Id=me', 'Server=db;Password=***;User Id=me'],
  ['Driver=x;PWD={a;b}}c};UID=me', 'Driver=x;PWD=***;UID=me'],
  ['AccountName=shop;AccountKey=a/b==', 'AccountName=shop;AccountKey=***'],
  ['Command failed: PGPASSWORD=abc psql', 'Command failed: PGPASSWORD=*** psql'],
  ['{"user":"me","client_secret":"a\\"b"}', '{"user":"me","client_secret":***}'],
  ["{ password: 'a b', port: 1 }", '{ password: ***, port: 1 }'],
  ['Authorization: Basic bWU6cHc=', 'Authorization: Basic ***'],
])('the secret in %s is hidden', (text, hidden) => {
  expect(redact(text)).toBe(hidden);
  expect(redact(hidden)).toBe(hidden);
});

test.each([
  'https://example.com/users/ann@example.com?page=2',
  'http://localhost:3000/@scope/name',
  'https://example.com?email=ann@example.com',
  'at file:///app/node_modules/@scope/name/index.js:1:2',
  'Key (id)=(7) already exists, and key=7 is taken.',
  'password authentication failed for user "me"',
  "Unexpected token: '<'",
  'The bearer of order 7: unknown',
])('%s is left as it is', (text) => {
  expect(redact(text)).toBe(text);
});

test('a value that is shown cut short shows no part of its password', () => {
  expect(quote(`postgres://me:${'s3cret'.repeat(20)}@db`)).toBe("'postgres://***@db'");
});

const MARK = 'S3CRET';
const textOf = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });
const secretOf = (characters) => fc.tuple(textOf(characters), textOf(characters)).map((ends) => ends.join(MARK));
const leak = fc.oneof(
  secretOf(`a1/?#@:%+!$&'"=`).map((secret) => `postgres://me:${secret}@db:5432/shop`),
  fc
    .tuple(fc.constantFrom('key', 'sig', 'api_key', 'access_token', 'Password'), secretOf('a1/%+=.-:@;'))
    .map(([name, secret]) => `https://example.com/a?page=1&${name}=${secret}&more=1`),
  secretOf('a1/?#@:%+!$').map((secret) => `host=db password=${secret} user=me`),
  secretOf('a1 ;"=@').map((secret) => `host=db password='${secret}'`),
  secretOf('a1 /&@').map((secret) => `Server=db;Pwd=${secret};Database=shop`),
);
const words = textOf('ab1 .,:()"\n\\');

test('no secret is left, whatever it holds and whatever stands around it, and JSON stays JSON', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(words, leak), { minLength: 1, maxLength: 3 }), (parts) => {
      const text = `Begin ${parts.flat().join(' ')} end`;
      expect(redact(text)).not.toContain(MARK);
      expect(redact(text)).toMatch(/^Begin .* end$/s);
      expect(JSON.parse(redactJson(JSON.stringify({ text, n: 1 })))).toEqual({ text: redact(text), n: 1 });
    }),
    { seed: 14, numRuns: 2000 },
  );
});

test.each(['://', 'a://b:1', '?a', '&key', ';a', 'token: {', "secret:'a\\", ' ', '@'])(
  'a megabyte of %j is read to its end',
  (piece) => {
    expect(redact(`${piece.repeat(1_000_000 / piece.length)}\n password=x`).slice(-13)).toBe(' password=***');
  },
);
