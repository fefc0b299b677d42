/** A revision failed validation, and the last good one stays in place. */
export class ReferenceRefused extends Error {
  override name = 'ReferenceRefused';
}
