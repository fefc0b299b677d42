import type { Hono } from 'hono';
import { z } from 'zod';
import { toIso } from '../../platform/time.js';
import { explorerUrl, href } from '../../queries/links.js';
import { periodOf } from '../latest-days.js';
import { CACHE, reportIgnored, parametersOf, type Serve } from '../mount.js';
import { country, keyOf, range, toggle } from '../parameters.js';
import { BadParameter, siteUrl } from '../route.js';
import { readContent } from './content.js';
import { REPORT_FILES } from './files.js';
import type { Links } from './page.js';

const inputSchema = z.object({
  probe_cc: country,
  file: keyOf(REPORT_FILES).default('index.html'),
  download: toggle.default(false),
  ...range,
});

export function mountReport(app: Hono, serve: Serve): void {
  app.get('/api/v1/countries/:probe_cc/report/:file?', async (c) => {
    const input = parametersOf(inputSchema, c);
    reportIgnored(c, inputSchema);
    const { probe_cc, file, download } = input;
    const { content, site } = await serve(c, async (call) => {
      const period = await periodOf(call, input);
      if (period.from === period.to) throw new BadParameter('since', 'must be before until');
      return { content: await readContent(call.db, { probe_cc, range: period }), site: siteUrl(call) };
    });
    // Links are absolute, so that they still work in a saved copy.
    const [since, until] = [toIso(content.range.from), toIso(content.range.to)];
    const links: Links = {
      file: (name) => href(`${site}/api/v1/countries/${probe_cc}/report/${name}`, { since, until, download: true }),
      witness: (uid) => explorerUrl(uid) ?? `${site}/measurements/${encodeURIComponent(uid)}`,
    };
    const name = `${probe_cc}-${since.slice(0, 10)}-${file.replace('index', 'report')}`;
    return c.body(await REPORT_FILES[file].write(content, links), 200, {
      ...CACHE,
      'content-type': `${REPORT_FILES[file].type}; charset=utf-8`,
      ...(download && { 'content-disposition': `attachment; filename="${name}"` }),
    });
  });
}
