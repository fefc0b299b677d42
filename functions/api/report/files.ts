import { toCsv } from '../csv.js';
import { blockSchema } from '../routes/blocks.js';
import type { Content } from './content.js';
import { type Links, reportPage } from './page.js';
import type { Markup } from './style.js';

/**
 * Renders markup, replacing the characters that escaping misses: those that XML cannot hold, and bidirectional
 * controls.
 */
export const textOf = async (markup: Markup | string): Promise<string> =>
  String(await markup).replace(/(?!\n)[\p{Cc}\p{Bidi_Control}\ufffe\uffff]/gu, '\ufffd');

interface ReportFile {
  readonly type: string;
  write(content: Content, links: Links): string | Promise<string>;
}

/** The files of a report, which `oonipipe report` writes to a folder and the API serves. */
export const REPORT_FILES = {
  'index.html': { type: 'text/html', write: (content, links) => textOf(reportPage(content, links)) },
  'blocks.csv': {
    type: 'text/csv',
    write: ({ blocks }) => (blocks.length > 0 ? toCsv(blocks) : `${Object.keys(blockSchema.shape).join()}\n`),
  },
  'timeline.svg': {
    type: 'image/svg+xml',
    write: async (content) => textOf((await import('./charts.js')).timeline(content)),
  },
  'checks.svg': {
    type: 'image/svg+xml',
    write: async (content) => textOf((await import('./charts.js')).checksChart(content)),
  },
} satisfies Record<string, ReportFile>;
