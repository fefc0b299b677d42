import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve as listen } from '@hono/node-server';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { type Link, linkAccess, newToken } from '../functions/api/review/access.js';
import { type Config, isPrivate } from '../functions/platform/config-schema.js';
import { openDatabase, readerOf } from '../functions/platform/database/open.js';
import { messageOf } from '../functions/platform/errors.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { placeOf } from '../functions/queries/words.js';
import { sendAlertsOfMarks } from './mark.js';
import { note, print } from './terminal.js';

export const DEFAULT_ADDRESS = { host: '127.0.0.1', port: 8080 };

export interface ServeOptions {
  readonly host: string;
  readonly port: number;
  /** Each gets a link with which to mark events. Null is a link to share. Default: none, and nothing can be written. */
  readonly reviewers?: readonly (string | null)[];
  /** Runs once the server listens. Default: nothing. */
  meanwhile?(): Promise<void>;
}

/** Tokens last as long as the process. */
function linksFor(config: Config, reviewers: readonly (string | null)[]): Link[] {
  const links = reviewers.map((name) => ({ name, is_reviewer: true, token: newToken() }));
  return isPrivate(config) ? [...links, { name: null, is_reviewer: false, token: newToken() }] : links;
}

/** A browser does not send the part after `#`, so no log has the token. */
function lineOf(origin: string, { name, is_reviewer, token }: Link): string {
  if (!is_reviewer) return `The site is private. To read it: ${origin}/#token=${token}`;
  return `To review${name === null ? '' : ` as ${name}`}: ${origin}/review#token=${token}`;
}

/** Serves the API and the dashboard until the process is stopped. */
export async function serve(
  services: Services,
  { host, port, reviewers = [], meanwhile }: ServeOptions,
): Promise<void> {
  const { config } = services;
  const db = await openDatabase(readerOf(config), readOnlySettings(config));
  // A failed request tells its caller nothing of the cause, so the log must.
  const telemetry = { ...config.telemetry, log_level: config.telemetry.log_level ?? 'ERROR' } as const;
  const reader = localServices({ config: { ...config, telemetry }, db });
  const links = linksFor(config, reviewers);
  const reviews = {
    ...reader,
    db: reviewers.length > 0 ? services.db : db,
    // A destination may take half a minute to fail, and the reviewer need not wait for that.
    afterMark: async () => void sendAlertsOfMarks(services).catch((error: unknown) => note(messageOf(error))),
  };
  const server = listen({
    fetch: createApp(reader, { access: linkAccess(config, links), ...(links.length > 0 && { reviews }) }).fetch,
    hostname: host,
    port,
  });
  try {
    await once(server, 'listening');
    const origin = `http://${placeOf(host, (server.address() as AddressInfo).port)}`;
    print(`Serving the dashboard at ${origin}/ (Ctrl-C stops it)`);
    for (const link of links) print(lineOf(origin, link));
    if (links.length > 0 && !/^(127\.|::1$|localhost$)/.test(host))
      note('These links cross the network in the clear. Put a tunnel or a proxy with TLS before this server.');
    await Promise.all([once(server, 'close'), meanwhile?.()]);
  } finally {
    server.close();
    await db.close();
  }
}
