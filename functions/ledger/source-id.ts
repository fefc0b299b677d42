import { digestOf } from '../platform/digest.js';

/**
 * Identifies one version of an object, as the `source_id` of its measurements. It is stored, so the formula must never
 * change.
 */
export function sourceIdOf({ object_key, etag }: { readonly object_key: string; readonly etag: string }): string {
  return digestOf([object_key, etag]);
}
