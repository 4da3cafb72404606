import helmet, { type FastifyHelmetOptions } from '@fastify/helmet';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '../problem.ts';
import { isLoopback } from './loopback.ts';
import { comesFromAnotherSite, opensPage } from './other-sites.ts';
import { acceptToken } from './sign-in.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route needs no token. */
    open?: boolean;
  }
  interface FastifyReply {
    /** Present where the dashboard is served. */
    sendSignInPage?(): FastifyReply;
  }
}

/** Helmet's options for a content policy that allows only this server's own files, and no framing. */
export function contentPolicy(
  additions: Record<string, string> = {},
): Pick<FastifyHelmetOptions, 'contentSecurityPolicy'> {
  const directives = {
    defaultSrc: "'self'",
    objectSrc: "'none'",
    baseUri: "'self'",
    formAction: "'none'",
    frameAncestors: "'none'",
  };
  // Helmet's default directives would upgrade requests to HTTPS, which this server does not speak.
  return { contentSecurityPolicy: { useDefaults: false, directives: { ...directives, ...additions } } };
}

/** Protects every route, including those added later. A route whose config says `open` needs no token. */
export async function guard(app: FastifyInstance, token: string | undefined): Promise<void> {
  await app.register(helmet, {
    ...contentPolicy(),
    strictTransportSecurity: false,
    referrerPolicy: { policy: 'same-origin' },
    xFrameOptions: { action: 'deny' },
  });
  const hasToken = token === undefined ? () => true : await acceptToken(app, token);

  app.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    // DNS rebinding: a site that points its name at 127.0.0.1 is same-origin to the browser. Only the Host header
    // reveals it.
    if (token === undefined && !isLoopback(request.hostname)) {
      throw new Refusal(403, 'Without ROWMILL_TOKEN, Rowmill answers only as localhost or 127.0.0.1.');
    }
    if (comesFromAnotherSite(request) && !opensPage(request)) {
      throw new Refusal(403, 'Pages of other sites may not call Rowmill. Call it from a server or from its dashboard.');
    }
    if (request.routeOptions.config.open || hasToken(request)) return;

    reply.header('www-authenticate', 'Bearer');
    // A browser gets the sign-in page at the requested address, so that a reload after signing in shows the wanted
    // page.
    if (request.method === 'GET' && request.headers.accept?.includes('text/html') && reply.sendSignInPage) {
      reply.code(401);
      return reply.sendSignInPage();
    }
    throw new Refusal(401, 'The token is missing or wrong. Send ROWMILL_TOKEN as "Authorization: Bearer <token>".');
  });
}
