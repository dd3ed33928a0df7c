import type { FastifyReply } from 'fastify';
import { sendJson } from '../../../../platform/http/json.js';
import type { Answer } from '../../application/weather.js';

export function sendAnswer(reply: FastifyReply, answer: Answer | Promise<Answer>): void | Promise<void> {
  return answer instanceof Promise ? answer.then((settled) => send(reply, settled)) : send(reply, answer);
}

function send(reply: FastifyReply, { text, tier, ageSeconds, maxAgeSeconds }: Answer): void {
  // Private, or a shared proxy would hand it to callers without credentials.
  reply.header('cache-control', `private, max-age=${maxAgeSeconds}`);
  sendJson(reply.header('age', `${ageSeconds}`).header('x-cache', tier), text);
}
