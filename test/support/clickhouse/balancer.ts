import { type IncomingMessage, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from '../http.js';

/** An Application Load Balancer's limit. */
const MAX_REQUEST_LINE = 16 * 1024;

export interface Request {
  /** The statement. The rows of a bulk insert are not in it. */
  readonly text: string;
  readonly isBulk: boolean;
  /** The settings, parameters and database of the URL. */
  search: URLSearchParams;
}

export interface Reply {
  status: number;
  headers?: IncomingMessage['headers'];
  body: Buffer | string;
}

/** Stands between a request and the server. It may change the settings before `pass`, or reply by itself. */
export type Interceptor = (request: Request, pass: () => Promise<Reply>) => Promise<Reply>;

export const PASS: Interceptor = (_, pass) => pass();

/** Changes each row of each reply. */
export const replying =
  (change: (row: any) => object): Interceptor =>
  async (_, pass) => {
    const reply = await pass();
    return {
      ...reply,
      body: String(reply.body).replace(/^\{.*\}$/gm, (row) => JSON.stringify(change(JSON.parse(row)))),
    };
  };

export const rowsWritten = ({ headers }: Reply) =>
  Number(JSON.parse(String(headers?.['x-clickhouse-summary'] ?? '{}')).written_rows ?? 0);

/** A load balancer in front of a real server. A client that goes away takes its connection to the server with it. */
export async function balancer(origin: string) {
  const hooks = { intercept: PASS };
  const front = await listen(async (incoming, body, response) => {
    if (incoming.url!.length > MAX_REQUEST_LINE) return response.writeHead(414).end('414 Request-URI Too Large');
    const search = new URL(incoming.url!, origin).searchParams;
    const isBulk = search.has('query');
    const request = { text: search.get('query') ?? body.toString(), isBulk, search };
    const gone = new AbortController();
    response.on('close', () => response.writableFinished || gone.abort());

    async function pass(): Promise<Reply> {
      const headers = { authorization: incoming.headers.authorization };
      const options = { method: 'POST', headers, signal: gone.signal, agent: false };
      const reply = await new Promise<IncomingMessage>((resolve, reject) =>
        httpRequest(`${origin}/?${search}`, options, resolve).on('error', reject).end(body),
      );
      const own = Object.entries(reply.headers).filter(([name]) => name.startsWith('x-clickhouse'));
      return { status: reply.statusCode!, headers: Object.fromEntries(own), body: await buffer(reply) };
    }

    const reply = await hooks.intercept(request, pass).catch(() => undefined);
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
    else response.destroy();
  });
  return Object.assign(hooks, { origin: front.url, close: front.close });
}
