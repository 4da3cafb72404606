import { createHash, timingSafeEqual } from 'node:crypto';
import cookies from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '../problem.ts';
import { objectOf, type Routes, string } from '../schema.ts';

const COOKIE = 'rowmill_session';
const SESSION_SECONDS = 7 * 24 * 60 * 60;

/**
 * Adds the routes to sign in and out, and returns the check that a request must pass. The cookie is its expiry time,
 * signed with the token. So every replica can verify it, it does not reveal the token, and changing the token
 * invalidates it.
 */
export async function acceptToken(app: Routes, token: string): Promise<(request: FastifyRequest) => boolean> {
  // Digests have a fixed length, so the comparison does not reveal the token's length.
  const digest = (text: string) => createHash('sha256').update(text).digest();
  const expected = digest(token);
  const isToken = (given: string) => timingSafeEqual(digest(given), expected);
  await app.register(cookies, { secret: token });

  const options = {
    config: { open: true },
    schema: { hide: true, body: objectOf({ token: string }) },
    bodyLimit: 10_000,
  };
  app.post('/session', options, async (request, reply) => {
    if (!isToken(request.body.token.trim())) throw new Refusal(401, "That is not this server's token.");
    reply.setCookie(COOKIE, String(Date.now() + SESSION_SECONDS * 1000), {
      signed: true,
      httpOnly: true,
      sameSite: 'lax',
      // The Origin shows HTTPS even when a proxy terminates TLS.
      secure: request.headers.origin?.startsWith('https:') ?? false,
      path: '/',
      maxAge: SESSION_SECONDS,
    });
    return reply.code(204).send();
  });
  app.delete('/session', { schema: { hide: true } }, (_request, reply) => reply.clearCookie(COOKIE).code(204).send());

  return (request) => {
    const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (bearer !== undefined) return isToken(bearer);
    const session = request.unsignCookie(request.cookies[COOKIE] ?? '');
    return session.valid && Number(session.value) > Date.now();
  };
}
