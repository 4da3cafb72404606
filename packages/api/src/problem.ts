import { STATUS_CODES } from 'node:http';
import {
  ConsentNeeded,
  type Context,
  classify,
  quote,
  redact,
  stackOf,
  suggestNearest,
  UserError,
  type UserErrorKind,
} from '@rowmill/core';
import type { FastifyError, FastifyInstance, FastifyReply, FastifySchemaValidationError } from 'fastify';

/** An error with an HTTP status. Its message is sent to the caller. */
export class Refusal extends Error {
  readonly statusCode: number;
  /** What `force` would accept. */
  readonly risks: readonly string[] | undefined;

  constructor(statusCode: number, message: string, risks?: readonly string[]) {
    super(message);
    this.risks = risks;
    this.statusCode = statusCode;
  }
}

const STATUS_OF: Record<UserErrorKind, number> = {
  invalid: 400,
  'not-found': 404,
  conflict: 409,
  input: 422,
  unavailable: 503,
};

/** Makes every error an `application/problem+json` answer. Only an unexpected one is logged, and never shown. */
export function answerWithProblems(app: FastifyInstance, log: Context['log']): void {
  app.setNotFoundHandler((request) => {
    const [path] = request.url.split('?');
    throw new Refusal(404, `There is no ${request.method} ${path}. The routes are listed in /api/openapi.json.`);
  });
  app.setErrorHandler((error: FastifyError, request, reply) => {
    const refusal = asRefusal(error);
    const callerLeft = request.raw.socket.destroyed;
    if (refusal === undefined && !callerLeft) {
      log.error({ route: request.routeOptions.url, stack: stackOf(error) }, 'A request failed');
    }
    sendProblem(reply, refusal ?? new Refusal(500, "Something unexpected went wrong. The server's log has the cause."));
  });
}

function asRefusal(error: FastifyError): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof ConsentNeeded) {
    return new Refusal(409, `${error.risks.join(' ')} To go ahead anyway, set force to true.`, error.risks);
  }
  if (error instanceof UserError) return new Refusal(STATUS_OF[error.kind], error.message);
  if (error.code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE') {
    return new Refusal(415, 'The Content-Type cannot be read. Send one such as text/csv or application/json.');
  }
  if (error.statusCode !== undefined && error.statusCode < 500) return new Refusal(error.statusCode, error.message);
  if (classify(error) === 'outage') return new Refusal(503, 'The database or the queue cannot be reached. Try again.');
  return undefined;
}

export function sendProblem(reply: FastifyReply, { statusCode: status, message, risks }: Refusal): void {
  const problem = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    detail: redact(message),
    risks: risks?.map(redact),
  };
  reply.removeHeader('content-disposition');
  reply.code(status).type('application/problem+json').send(JSON.stringify(problem));
}

/** What Ajv adds to an error in its verbose mode. */
interface Fault extends FastifySchemaValidationError {
  data?: unknown;
  parentSchema?: { properties?: object };
}

/** Turns a validation error in one part of a request into a message for the caller. */
export function explainInvalid([fault]: Fault[], part: string): Error {
  const { params = {}, parentSchema, instancePath, message, data } = fault ?? {};
  if (params.additionalProperty !== undefined) {
    const name = String(params.additionalProperty);
    const nearest = suggestNearest(name, Object.keys(parentSchema?.properties ?? {}));
    const what = part === 'body' ? 'field' : 'query parameter';
    return new Refusal(400, `There is no ${what} "${name}" here.${nearest}`);
  }
  const rule = Array.isArray(params.allowedValues) ? `must be one of ${params.allowedValues.join(', ')}` : message;
  return new Refusal(400, `${instancePath?.slice(1) || `The ${part}`} ${rule}, but is ${quote(data)}.`);
}
