import { once } from 'node:events';
import { get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import { createApp } from '../../../functions/api/app.js';
import { testServices } from '../../support/services.js';

const services = await testServices();
let held: Promise<void>;
let release: () => void;
const seen = { requests: 0, closed: 0, statements: 0 };

/** The real database, on which the statements of requests last until they are released. */
async function query(statement: string, params: any) {
  if (statement !== 'SELECT 1') {
    seen.statements++;
    await held;
  }
  return services.db.query<any>(statement, params);
}
const server = serve({
  fetch: createApp({ ...services, db: { ...services.db, query } }).fetch,
  hostname: '127.0.0.1',
  port: 0,
});
server.on('request', (_, response) => {
  seen.requests++;
  response.on('close', () => seen.closed++);
});
await once(server, 'listening');
afterAll(() => void server.close());
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const url = `${origin}/api/v1/observations?since=2026-03-01&until=2026-03-02`;
const until = (counts: object) => vi.waitFor(() => expect(seen).toMatchObject(counts), 30_000);

beforeEach(() => {
  held = new Promise((done) => (release = done));
  Object.assign(seen, { requests: 0, closed: 0, statements: 0 });
});

it('drops the waiting work of clients that hang up, and gives their places to others', async () => {
  const clients = Array.from({ length: 64 }, () => get(url).on('error', () => undefined));
  await until({ requests: 64 });
  for (const client of clients) client.destroy();
  await until({ closed: 64 });
  const patient = fetch(url);
  await until({ requests: 65 });
  release();
  expect(await (await patient).json()).toMatchObject({ results: [] });
  await until({ closed: 65 });
  expect(seen.statements).toBeLessThan(12);
});

it('turns away what the queue cannot hold, and still answers /health', async () => {
  const replies = Array.from({ length: 70 }, () => fetch(url));
  await until({ requests: 70, closed: 6 });
  expect((await fetch(`${origin}/health`)).status).toBe(200);
  release();
  const outcomes = (await Promise.all(replies)).map(({ status, headers }) => `${status} ${headers.get('retry-after')}`);
  expect(outcomes.sort()).toEqual([...Array(64).fill('200 null'), ...Array(6).fill('503 5')]);
});
