import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { AlertMessage } from './outcome.js';

/** A watch's receiver on loopback. */
export class Webhook {
  /** Those that it has answered. */
  readonly received: AlertMessage[] = [];
  private interruption?: () => void;
  private readonly server = createServer((request, response) => {
    const { interruption } = this;
    this.interruption = undefined;
    if (interruption) return interruption();
    text(request).then(
      (body) => response.end(() => this.received.push(JSON.parse(body) as AlertMessage)),
      () => response.destroy(),
    );
  });

  /** Gives its address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  /** Resolves when the next message comes, which it drops and never answers. */
  holdNext(): Promise<void> {
    return new Promise((resolve) => (this.interruption = resolve));
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
