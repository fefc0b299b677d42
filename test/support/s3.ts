import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { afterAll } from 'vitest';
import { findRclone } from './tools.js';

const started: ReturnType<typeof spawn>[] = [];

afterAll(() => started.forEach((server) => server.kill()));

/**
 * Serves a folder over S3 on loopback until the test file ends, and returns the endpoint. Each folder in it is a bucket.
 * Requests need no credentials, and changes to the files show at once.
 */
export async function startS3(folder: string) {
  const args = ['serve', 's3', folder, '--addr', '127.0.0.1:0', '--dir-cache-time', '0s', '--config', ''];
  const server = spawn(findRclone()!, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(server, 'spawn');
  started.push(server);
  const said = [];
  for await (const line of createInterface(server.stderr)) {
    said.push(line);
    const endpoint = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (!endpoint) continue;
    server.stderr.resume();
    return endpoint;
  }
  throw new Error(`rclone did not start: ${said.join('\n')}`);
}
