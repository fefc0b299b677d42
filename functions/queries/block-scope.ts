// The one definition of the votes and measurements that belong to a block, as SQL.
import { sql } from '../platform/assets.js';

export const blockScopeSql = (): string => sql('queries/block_scope');

/** Default: from the block's onset to its end. */
export const coversSql = (from = 'onset', to = 'end'): string => `\n${sql('queries/block_covers', { from, to })}`;

export const reachesSql = (): string => `\n${sql('queries/block_reaches')}`;
