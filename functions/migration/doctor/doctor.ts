import type { Config } from '../../platform/config-schema.js';
import { examineDatabase } from './database.js';
import { type Finding, hasFailed } from './finding.js';
import { examineArchive, examineDestinations, examineSecrets } from './outside.js';

/** Whether this configuration will work. All that it leaves behind is the database, empty, if there was none. */
export async function diagnose(config: Config): Promise<Finding[]> {
  const secrets = await examineSecrets(config);
  // The other checks would fail for the same reason, and might quote a secret that is no URL.
  if (hasFailed(secrets)) return [...secrets, await examineArchive(config)];
  const others = await Promise.all([examineDatabase(config), examineArchive(config), examineDestinations(config)]);
  return [...secrets, ...others.flat()];
}
