import { get, type Query, type Reply } from './api.js';
import { FAILED } from './parts/counts.js';

export type Block = Reply<'blocks'>['results'][number];

/** The page size keeps each reply well under Lambda's limit. */
const PAGE = 2000;

export async function loadBlocks(filter: Query): Promise<Block[]> {
  const blocks: Block[] = [];
  for (let hasMore = true; hasMore;) {
    const { results, metadata } = await get('blocks', { ...filter, limit: PAGE, offset: blocks.length });
    blocks.push(...results);
    hasMore = metadata.next_url !== null;
  }
  return blocks;
}

/** What the blocks count as a failure, in words and as a filter of the list of measurements. */
export function failureOf(blocks: readonly Block[]): { verb: string; filter: Query | undefined } {
  if (blocks.every(({ kind }) => kind === 'server_refusal'))
    return { verb: 'Refused', filter: { mechanism: 'http.server_refusal' } };
  const slow = blocks.filter(({ mechanism }) => mechanism === 'throttle').length;
  if (slow === 0) return { verb: 'Failed', filter: FAILED };
  // A measurement is slow only relative to the others of its session. Its own verdict is `ok`, so no filter can list
  // the slow ones.
  return { verb: slow === blocks.length ? 'Slow' : 'Failed or slow', filter: undefined };
}
