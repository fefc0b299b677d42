import { digestOf } from '../platform/digest.js';

/** Names one content of a key, in the `source_id` of its measurements. It is stored, so it may never change. */
export function sourceIdOf({ object_key, etag }: { readonly object_key: string; readonly etag: string }): string {
  return digestOf([object_key, etag]);
}
