import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { whenFileEnds } from './cleanup.js';
import { findRclone } from './tools.js';

/**
 * Serves a folder over S3 on loopback until the test file ends, and returns the endpoint. Each folder in it is a bucket.
 * Requests need no credentials, and changes to the files show at once.
 */
export async function startS3(folder: string) {
  // With a cache time of zero, rclone takes a whole core from the first deletion on.
  const args = ['serve', 's3', folder, '--addr', '127.0.0.1:0', '--dir-cache-time', '1ms', '--config', ''];
  const server = spawn(findRclone()!, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(server, 'spawn');
  whenFileEnds(() => server.kill());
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
