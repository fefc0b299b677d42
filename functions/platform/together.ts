/**
 * Like `Promise.all`, but waits for all promises even if one fails, so that none keeps writing after the caller has moved on.
 */
export async function together<const Work extends readonly unknown[]>(
  work: Work,
): Promise<{ -readonly [Index in keyof Work]: Awaited<Work[Index]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
