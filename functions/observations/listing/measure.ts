import type { Config } from '../../platform/config-schema.js';
import type { Scope } from '../../platform/scope.js';
import { archiveSources } from './archive.js';
import { Buckets } from './buckets.js';
import { withoutTwins } from './selection.js';

export interface ScopeSize {
  readonly objects: number;
  readonly bytes: number;
}

/** How much of the archive a scope would read. It needs no database, and holds only a day's listing at a time. */
export async function measureScope(archive: Config['archive'], scope: Scope, signal?: AbortSignal): Promise<ScopeSize> {
  const buckets = new Buckets(archive, signal);
  const total = { objects: 0, bytes: 0 };
  try {
    for await (const listed of archiveSources(buckets, scope)) {
      const sources = withoutTwins(listed);
      total.objects += sources.length;
      for (const { size } of sources) total.bytes += size;
    }
    return total;
  } finally {
    await buckets.close();
  }
}
