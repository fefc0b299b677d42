import type { ArchiveKey } from '../../platform/archive-key.js';
import type { Config } from '../../platform/config-schema.js';
import { type Bucket, s3Client } from '../../platform/object-store/s3.js';
import { fromIso } from '../../platform/time.js';

/** Cans from this day on are in the main bucket. */
export const CANS_MOVED = fromIso('2020-06-02');

export function bucketOfKey({ layout, arrivalHour }: ArchiveKey, { bucket, legacy_bucket }: Config['archive']): string {
  return layout === 'canned' && arrivalHour < CANS_MOVED ? legacy_bucket : bucket;
}

/** The archive's buckets. Each is connected to when first needed. */
export class Buckets {
  readonly config: Config['archive'];
  readonly #signal: AbortSignal | undefined;
  readonly #open = new Map<string, Promise<Bucket>>();

  constructor(config: Config['archive'], signal?: AbortSignal) {
    this.config = config;
    this.#signal = signal;
  }

  named(name: string): Promise<Bucket> {
    const { bucket, region, legacy_region, signed } = this.config;
    const open =
      this.#open.get(name) ??
      s3Client({ region: name === bucket ? region : legacy_region, signed }).then((client) => ({
        client,
        name,
        signal: this.#signal,
      }));
    this.#open.set(name, open);
    return open;
  }

  async close(): Promise<void> {
    for (const { client } of await Promise.all(this.#open.values())) client.destroy();
  }
}
