import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve as listen } from '@hono/node-server';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { openDatabase, readerOf } from '../functions/platform/database/open.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { placeOf } from '../functions/queries/words.js';
import { print } from './terminal.js';

export const DEFAULT_ADDRESS = { host: '127.0.0.1', port: 8080 };

export interface ServeOptions {
  readonly host: string;
  readonly port: number;
  /** Runs once the server listens. Default: nothing. */
  meanwhile?(): Promise<void>;
}

/** Serves the API and the dashboard until the process is stopped. */
export async function serve({ config }: Services, { host, port, meanwhile }: ServeOptions): Promise<void> {
  const db = await openDatabase(readerOf(config), readOnlySettings(config));
  // A failed request tells its caller nothing of the cause, so the log must.
  const telemetry = { ...config.telemetry, log_level: config.telemetry.log_level ?? 'ERROR' } as const;
  const server = listen({
    fetch: createApp(localServices({ config: { ...config, telemetry }, db })).fetch,
    hostname: host,
    port,
  });
  try {
    await once(server, 'listening');
    print(
      `Serving the dashboard at http://${placeOf(host, (server.address() as AddressInfo).port)}/ (Ctrl-C stops it)`,
    );
    await Promise.all([once(server, 'close'), meanwhile?.()]);
  } finally {
    server.close();
    await db.close();
  }
}
