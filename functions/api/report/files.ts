import { toCsv } from '../csv.js';
import { blockSchema } from '../routes/blocks.js';
import type { Content } from './content.js';
import { type Links, reportPage } from './page.js';
import type { Markup } from './style.js';

/** Escaping leaves these, which XML cannot hold or which would reorder the text around them. */
export const textOf = async (markup: Markup | string): Promise<string> =>
  String(await markup).replace(/(?!\n)[\p{Cc}\p{Bidi_Control}\ufffe\uffff]/gu, '\ufffd');

interface ReportFile {
  readonly type: string;
  write(content: Content, links: Links): string | Promise<string>;
}

/** What a report consists of, in a folder and in the API alike. */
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
