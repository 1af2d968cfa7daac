import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { within } from '../within.js';
import { type Refusal, refusalOf, type Tokens } from './access.js';

const START_PATIENCE_MS = 30_000;
/** Event streams never end by themselves. */
const CLOSE_PATIENCE_MS = 2000;
/** Node's own defaults hold a connection that sends nothing for up to 90 s. */
const HEADERS_TIMEOUT = { headersTimeout: 15_000, connectionsCheckingInterval: 5000 };
const STARTING: Refusal = { status: 503, message: 'the server is starting', headers: { 'retry-after': '2' } };

export interface HttpServerSettings extends Tokens {
  host: string;
  port: number;
}

export function refuse(response: ServerResponse, { status, headers, ...fault }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
  response.end(JSON.stringify({ statusCode: status, ...fault }));
}

/** The HTTP server. It listens before the apps start, so that a taken port fails at once and probes get answers. */
export class HttpServer {
  private readonly server = createServer(HEADERS_TIMEOUT, (request, response) =>
    this.receive(request, response),
  );
  private routes: RequestListener | undefined;
  private announce!: (routes: RequestListener) => void;
  private readonly opened = new Promise<RequestListener>((resolve) => (this.announce = resolve));

  constructor(private readonly settings: HttpServerSettings) {}

  /** Returns the address to reach it by. */
  async listen(): Promise<string> {
    const { host, port } = this.settings;
    try {
      await once(this.server.listen(port, host), 'listening');
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException;
      const reason = code === 'EADDRINUSE' ? 'it is in use; name another with --port' : message;
      throw new Error(`cannot listen on port ${port} of ${host}: ${reason}`, { cause });
    }
    return `http://${isIPv6(host) ? `[${host}]` : host}:${(this.server.address() as AddressInfo).port}`;
  }

  open(routes: RequestListener): void {
    this.routes = routes;
    this.announce(routes);
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    await within(CLOSE_PATIENCE_MS, closed).catch(() => this.server.closeAllConnections());
  }

  private receive(request: IncomingMessage, response: ServerResponse): void {
    response.setHeader('x-content-type-options', 'nosniff');
    const refusal = refusalOf(request, this.settings);
    if (refusal) refuse(response, refusal);
    else if (this.routes) this.routes(request, response);
    else if (request.url === '/readyz') refuse(response, STARTING);
    else if (request.url === '/healthz')
      response.setHeader('content-type', 'application/json').end('{"status":"starting"}');
    else {
      within(START_PATIENCE_MS, this.opened).then(
        (routes) => routes(request, response),
        () => refuse(response, STARTING),
      );
    }
  }
}
