import { once } from 'node:events';
import { createServer, type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * `lose` lets the service do the work and cuts off its answer, and `truncate` does so after the headers. A number is
 * answered as a proxy's error.
 */
export type Fault = 'pass' | 'lose' | 'truncate' | 'refuse' | 'hang' | 'portal' | number;

export interface Seen {
  route: string;
  key?: string;
  lastEventId?: string;
  at: number;
}

/**
 * An HTTP proxy on loopback between a client and the service, which spoils the requests that it is told to.
 * `POST /cut-streams` breaks the event streams that are open.
 */
export class BadNetwork {
  seen: Seen[] = [];
  /** For every request that has no fault of its own. */
  usual: Fault = 'pass';
  retryAfter = '1';
  private readonly streams: ServerResponse[] = [];
  private plan = { path: '', faults: [] as Fault[] };
  private readonly server = createServer((request, response) => this.take(request, response));

  private constructor(private readonly target: string) {}

  static async start(target: string): Promise<BadNetwork> {
    const network = new BadNetwork(target);
    await once(network.server.listen(0, '127.0.0.1'), 'listening');
    return network;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The next requests whose path contains `path` meet these faults, one each. */
  spoil(path: string, ...faults: Fault[]): void {
    this.plan = { path, faults };
  }

  seenAt(path: string): Seen[] {
    return this.seen.filter(({ route }) => route.includes(path));
  }

  reset(): void {
    this.seen = [];
    this.usual = 'pass';
    this.retryAfter = '1';
    this.spoil('');
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private take(request: IncomingMessage, response: ServerResponse): void {
    const { method, url, headers } = request;
    if (url === '/cut-streams') return this.cutStreams(response);
    if (/\/events\b/.test(url)) this.streams.push(response);
    this.seen.push({
      route: `${method} ${url}`,
      key: headers['idempotency-key'],
      lastEventId: headers['last-event-id'],
      at: performance.now(),
    });
    const fault = (url.includes(this.plan.path) && this.plan.faults.shift()) || this.usual;
    if (fault === 'refuse') response.destroy();
    else if (fault === 'portal')
      response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Log in</h1>');
    else if (typeof fault === 'number') response.writeHead(fault, { 'retry-after': this.retryAfter }).end();
    else if (fault !== 'hang') this.relay(request, response, fault);
  }

  private cutStreams(order: ServerResponse): void {
    for (const stream of this.streams.splice(0)) stream.destroy();
    order.end();
  }

  private relay(request: IncomingMessage, response: ServerResponse, fault: Fault): void {
    const { method, url: path, headers } = request;
    const onward = forward(this.target, { method, path, headers, agent: false }, (answer) => {
      if (fault === 'lose') response.destroy();
      else if (fault === 'truncate')
        response.writeHead(answer.statusCode, answer.headers).write('{', () => response.destroy());
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  }
}
