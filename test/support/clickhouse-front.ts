import { Session } from 'chdb';
import { listen } from './http.js';

export interface Statement {
  text: string;
  id: string;
}

/** Stands between a statement and the engine. It may throw an engine's error, or wait, before or after `run`. */
export type Interceptor = (statement: Statement, run: () => Promise<Buffer>) => Promise<Buffer>;

/** Thrown by an interceptor to cut the connection without a reply. */
export const HANG_UP = new Error('hang up');

const HTTP_ONLY = /^(query|query_id|database|default_format|wait_end_of_query|send_progress_in_http_headers|http_.*)$/;
/** The server's own default for `http_max_field_value_size`. */
const MAX_PARAMETER_BYTES = 128 * 1024;

const quoted = (text: string) => `'${text.replace(/[\\']/g, '\\$&')}'`;

/**
 * ClickHouse's HTTP interface over the embedded engine. It adds what a server has and the engine lacks:
 * settings that last one request, query ids, a query log, and statements that outlive their client.
 */
export async function clickHouseFront(folder: string, { password = '' } = {}) {
  const keeper = new Session(folder);
  await keeper.queryAsync('CREATE DATABASE IF NOT EXISTS front');
  await keeper.queryAsync(
    'CREATE TABLE IF NOT EXISTS front.query_log (event_date Date, query_id String, type String) ENGINE = Memory',
  );
  const running = new Set<string>();
  const front = { intercept: ((_, run) => run()) as Interceptor };

  async function execute({ text, id }: Statement, parameters: URLSearchParams) {
    if (text === 'SYSTEM FLUSH LOGS') return Buffer.alloc(0);
    const session = new Session(folder);
    try {
      const settings = [...parameters].filter(([name]) => !HTTP_ONLY.test(name));
      if (settings.some(([, value]) => value.length > MAX_PARAMETER_BYTES))
        throw new Error('HTML Form Exception: Field value too long');
      // A server applies a request's settings together, so `readonly` does not lock out the rest.
      settings.sort(([a], [b]) => Number(a === 'readonly') - Number(b === 'readonly'));
      const setUp = settings.map(([name, value]) => `SET ${name} = ${quoted(value)}`);
      await session.queryAsync([`USE ${parameters.get('database') ?? 'default'}`, ...setUp].join(';'));
      const format = parameters.get('default_format') ?? 'TabSeparated';
      const result = await session.queryAsync(text.replace('system.query_log', 'front.query_log'), { format });
      if (id.startsWith('oonipipe-'))
        await keeper.queryAsync(`INSERT INTO front.query_log VALUES (today(), ${quoted(id)}, 'QueryFinish')`);
      return Buffer.from(result.bytes());
    } finally {
      session.close();
    }
  }

  const server = await listen(async (request, body, response) => {
    const parameters = new URL(request.url!, 'http://front').searchParams;
    const statement = {
      text: [parameters.get('query'), body.toString()].filter(Boolean).join('\n'),
      id: parameters.get('query_id') ?? '',
    };
    const credentials = Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    if (credentials !== `default:${password}`) {
      return response
        .writeHead(403)
        .end('Code: 516. DB::Exception: default: Authentication failed. (AUTHENTICATION_FAILED)');
    }
    if (running.has(statement.id)) {
      return response
        .writeHead(500)
        .end(
          `Code: 216. DB::Exception: Query with id = ${statement.id} is already running. (QUERY_WITH_SAME_ID_IS_ALREADY_RUNNING)`,
        );
    }
    running.add(statement.id);
    try {
      response.end(await front.intercept(statement, () => execute(statement, parameters)));
    } catch (error) {
      if (error === HANG_UP) response.destroy();
      else response.writeHead(500).end((error as Error).message);
    } finally {
      running.delete(statement.id);
    }
  });

  return Object.assign(front, {
    url: server.url.replace('//', `//default:${encodeURIComponent(password)}@`),
    async close() {
      await server.close();
      keeper.close();
    },
  });
}
