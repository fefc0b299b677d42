import { afterAll, expect, it } from 'vitest';
import { fetchJson } from '../../web/api.js';
import { listen } from '../support/http.js';

/** The path lists the status of each reply in turn, and 0 cuts the connection. */
const asked = new Map<string, number>();
const server = await listen(({ url }, _, response) => {
  asked.set(url!, (asked.get(url!) ?? 0) + 1);
  const status = Number(url!.split('/')[asked.get(url!)!]);
  return status ? response.writeHead(status).end(JSON.stringify({ detail: `Status ${status}` })) : response.destroy();
});
afterAll(server.close);

it.concurrent('asks again after a throttle and a lost connection', async () => {
  expect(await fetchJson(`${server.url}/429/0/200`)).toEqual({ detail: 'Status 200' });
});

it.concurrent('gives up on a server that stays busy', async () => {
  await expect(fetchJson(`${server.url}/503/503/503/503/200`)).rejects.toMatchObject({ status: 503 });
});

it.concurrent('does not repeat a request that was wrong', async () => {
  await expect(fetchJson(`${server.url}/422/200`)).rejects.toThrow('Status 422');
});
