import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Context } from 'aws-lambda';
import { assetPath } from '../platform/assets.js';
import { parseOrExplain } from '../platform/config.js';
import { MAX_MESSAGE_BYTES, type Reply, requestSchema } from './messages.js';

const CLOSING_MS = 5000;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const MAX_STDERR = 10_000;

const TOO_LONG = 'The command ran, but its output is too long to send back. Narrow it with a filter or a limit';
const TOO_SLOW =
  'The command did not finish in the 15 minutes of a function. What it did stays done: narrow it, or repeat it';

const packed = (bytes: Uint8Array | string): string => gzipSync(bytes).toString('base64');
const failure = (message: string): Reply => ({ status: 1, stdout: packed(''), stderr: `oonipipe: ${message}\n` });

/** Runs the command line itself, which the build puts in this bundle, with the function's settings and network. */
export async function operate(event: unknown, context: Context): Promise<Reply> {
  const { words, input, files } = parseOrExplain(requestSchema, event, 'The input of operate');
  const cwd = mkdtempSync(join(tmpdir(), 'oonipipe-'));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content, 'base64');
    const { status, signal, stdout, stderr, error } = spawnSync(
      process.execPath,
      [assetPath('command.mjs'), ...words],
      {
        cwd,
        input,
        maxBuffer: MAX_OUTPUT_BYTES,
        timeout: context.getRemainingTimeInMillis() - CLOSING_MS,
      },
    );
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ETIMEDOUT') return failure(TOO_SLOW);
    if (code === 'ENOBUFS') return failure(TOO_LONG);
    if (status === null) throw error ?? new Error(`The command was ended by ${signal}`);
    const reply = { status, stdout: packed(stdout), stderr: stderr.toString().slice(-MAX_STDERR) };
    return Buffer.byteLength(JSON.stringify(reply)) > MAX_MESSAGE_BYTES ? failure(TOO_LONG) : reply;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
