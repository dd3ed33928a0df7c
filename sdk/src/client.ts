import { Call, type Connection, type Method } from './call.js';
import { type Client, type Config, createClient, type RequestOptions } from './generated/client/index.js';
import { RostrumError } from './rostrum-error.js';

const METHODS: Method[] = ['get', 'post', 'put', 'patch', 'delete'];

/** The generated client, with each request made as a `Call`. */
export function createRostrumClient(config: Config, { retry, device }: Omit<Connection, 'client'>): Client {
  const client = createClient({ ...config, throwOnError: true, requestValidator });
  client.interceptors.response.use(refusePages);
  client.interceptors.error.use(asRefusal);
  const callWith = (method: Method) => (options: RequestOptions) => {
    const result = new Call({ client, retry, device }, method, options).run();
    return options.throwOnError === false ? result.catch(asResult) : result;
  };
  return { ...client, ...Object.fromEntries(METHODS.map((method) => [method, callWith(method)])) };
}

/** A reply that was cut off, or cannot be read, stays a failure of the network. */
function asRefusal(error: unknown, response: Response | undefined): unknown {
  return !response || response.ok || error instanceof Error ? error : new RostrumError(response, error);
}

function asResult(error: unknown): object {
  return { error, response: error instanceof RostrumError ? error.response : undefined };
}

/** The login page of a hotel's network answers 200 to anything. */
function refusePages(response: Response): Response {
  if (response.ok && response.headers.get('content-type')?.startsWith('text/html'))
    throw new RostrumError(response, { detail: 'A web page answered in place of the service.' });
  return response;
}

/** A URL cannot hold these as a segment: deleting the entry of the player `..` would delete the board. */
function requestValidator(request: unknown): Promise<void> {
  const { path = {} } = request as { path?: Record<string, unknown> };
  const [name] = Object.entries(path).find(([, value]) => /^\.{0,2}$/.test(String(value))) ?? [];
  return name
    ? Promise.reject(new RangeError(`${name} cannot be empty, "." or ".." in a URL.`))
    : Promise.resolve();
}
