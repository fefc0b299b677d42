import type { Context } from 'aws-lambda';
import type { Hono } from 'hono';
import { type APIGatewayProxyResult, handle, type LambdaEvent } from 'hono/aws-lambda';
import { loadConfig } from '../platform/config.js';
import { forgetDatabase, lambdaServices } from '../platform/handler.js';
import { createApp, problemOf, readOnlySettings } from './app.js';

/** Lambda refuses a reply of 6 MiB, and it is sent as a string within JSON. */
const MAX_REPLY_BYTES = 6_000_000;

let warmApp: Hono | undefined;

export async function handler(event: LambdaEvent, context: Context): Promise<APIGatewayProxyResult> {
  warmApp ??= createApp(await lambdaServices(context, readOnlySettings(loadConfig(process.env))));
  const reply = await handle(warmApp)(event);
  if (reply.statusCode >= 500) {
    await forgetDatabase();
    warmApp = undefined;
  }
  if (Buffer.byteLength(JSON.stringify(reply)) <= MAX_REPLY_BYTES) return reply;
  const detail = [problemOf('limit', 'the reply is over 6 MB: ask for fewer rows, or accept gzip')];
  return {
    statusCode: 422,
    isBase64Encoded: false,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ detail }),
  };
}
