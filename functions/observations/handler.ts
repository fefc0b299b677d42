import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { scopeSchema } from '../platform/scope.js';
import { ingestBatch } from './ingest.js';
import { planIngest } from './plan.js';

const index = z.number().int().nonnegative();

export const plan = defineHandler(
  'plan',
  z.object({ scope: scopeSchema, run_id: z.string().min(1), round: index.default(0) }),
  planIngest,
);

export const ingest = defineHandler(
  'ingest',
  z.object({ scope: scopeSchema, plan_id: z.string().min(1), batch: index }),
  ingestBatch,
);
