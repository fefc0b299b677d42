import type { Context } from 'aws-lambda';
import type { Hono } from 'hono';
import { type APIGatewayProxyResult, handle, type LambdaEvent } from 'hono/aws-lambda';
import { loadConfig } from '../platform/config.js';
import { forgetDatabase, lambdaServices } from '../platform/handler.js';
import { createApp, createReviewApp, problemOf, readOnlySettings } from './app.js';
import { gatewayAccess } from './review/access.js';
import { wakeDelivery } from './review/notify.js';

/** Lambda refuses a reply of 6 MiB, and it is sent as a string within JSON. */
const MAX_REPLY_BYTES = 6_000_000;

type Handler = (event: LambdaEvent, context: Context) => Promise<APIGatewayProxyResult>;

function serving(open: (context: Context) => Promise<Hono>): Handler {
  let warmApp: Hono | undefined;
  return async (event, context) => {
    warmApp ??= await open(context);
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
  };
}

/** The API and the dashboard. It only reads. */
export const handler: Handler = serving(async (context) => {
  const services = await lambdaServices(context, readOnlySettings(loadConfig(process.env)));
  return createApp(services, { access: gatewayAccess(services.config) });
});

/** The reviewers' routes, as a function of their own behind the gateway's JWT authorizer. */
export const review: Handler = serving(async (context) => {
  const services = await lambdaServices(context);
  return createReviewApp({ ...services, afterMark: wakeDelivery }, gatewayAccess(services.config));
});
