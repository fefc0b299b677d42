import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { runChecks } from '../queries/health/checks.js';
import { sampleDisk } from '../queries/health/disk.js';
import { publishToCloudWatch } from './cloudwatch.js';
import { exportToCollector } from './opentelemetry.js';

export const check = defineHandler('health', z.object({}), async (_, services) => {
  const { config, logger } = services;
  const results = await runChecks(services);
  const failing = results.filter(({ ok }) => !ok);
  for (const { name, detail } of failing) logger.warn('Check failed', { check: name, detail });
  publishToCloudWatch(results, config.aws.stack_name);
  await exportToCollector(results, config);
  // Last, since a full disk refuses it, and the checks must still be reported.
  await sampleDisk(services);
  return { checks: results.length, failing: failing.map(({ name }) => name) };
});
