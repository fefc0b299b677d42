import { UsageError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { configuredSubscribers, destinationsOf, readKnownSubscribers } from '../queries/events-alerts.js';
import { append } from './log.js';

/**
 * Logs each configured destination that is new or has changed filters, so that a run without its settings still queues its
 * alerts.
 */
export async function recordSubscribers(services: Services): Promise<void> {
  const known = new Set((await readKnownSubscribers(services.db)).map((each) => JSON.stringify(each)));
  const changed = configuredSubscribers(services.config).filter((each) => !known.has(JSON.stringify(each)));
  await append(
    services,
    changed.map(({ name, ...filters }) => ({
      entry: 'added',
      destinations: [name],
      subscription: JSON.stringify(filters),
    })),
  );
}

/** Drops the pending alerts of a destination that was removed on purpose, and queues no more. */
export async function forgetSubscriber(services: Services, name: string): Promise<void> {
  if (destinationsOf(services.config).some((each) => each.name === name))
    throw new UsageError(`${name} is still configured. Remove it from the settings first`);
  if (!(await readKnownSubscribers(services.db)).some((each) => each.name === name))
    throw new UsageError(`No destination is called ${name}. \`oonipipe alerts\` lists them`);
  await append(services, [{ entry: 'forgotten', destinations: [name] }]);
}
