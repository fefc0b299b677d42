import type { Config } from '../../platform/config-schema.js';
import { examineDatabase } from './database.js';
import { type CheckResult, hasFailed } from './check.js';
import { examineArchive, examineDestinations, examineSecrets } from './outside.js';

/** Checks whether this configuration will work. Its only side effect is to create an empty database if there was none. */
export async function diagnose(config: Config): Promise<CheckResult[]> {
  const secrets = await examineSecrets(config);
  // The other checks would fail for the same reason, and might quote a secret that is no URL.
  if (hasFailed(secrets)) return [...secrets, await examineArchive(config)];
  const others = await Promise.all([examineDatabase(config), examineArchive(config), examineDestinations(config)]);
  return [...secrets, ...others.flat()];
}
