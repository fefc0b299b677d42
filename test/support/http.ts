import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export type Listener = (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown;

/** An HTTP server on loopback. */
export async function listen(listener: Listener) {
  const server = createServer({ maxHeaderSize: 2 ** 20 }, async (request, response) => {
    try {
      await listener(request, await buffer(request), response);
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
