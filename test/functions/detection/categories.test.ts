import { expect, test } from 'vitest';
import { withCategories } from '../../../functions/detection/categories.js';
import { sql } from '../../../functions/platform/assets.js';
import { testServices } from '../../support/services.js';

test('a target has the categories of its front page, and those of single pages only for want of one', async () => {
  const { db } = await testServices();
  const entries = [
    ['ZZ', 'https://twitter.com/', 'GRP'],
    ['ZZ', 'https://t.co/', 'HOST'],
    ['xa', 'https://twitter.com/someone', 'HUMR'],
    ['xa', 'https://mobile.twitter.com/?user=someone', 'POLR'],
    ['ZZ', 'https://www.news.example', 'NEWS'],
    ['xa', 'http://news.example/', 'POLR'],
    ['xb', 'http://news.example/', 'REL'],
    ['xa', 'https://pages.example/en/', 'LGBT'],
  ] as const;
  await db.insert(
    'citizenlab_snapshots',
    entries.map(([cc, url, category_code]) => ({
      snapshot_id: 's',
      domain: new URL(url).host,
      url,
      cc,
      category_code,
    })),
  );
  await db.insert('reference_snapshots', [{ reference_set: 'test_lists', snapshot_id: 's' }]);
  const expected = {
    'twitter.com': ['GRP'],
    'mobile.twitter.com': ['GRP'],
    't.co twitter.com': ['GRP', 'HOST'],
    'news.example': ['NEWS', 'POLR'],
    'www.pages.example': ['LGBT'],
    'signal/chat': [],
  };
  const events: any[] = Object.keys(expected).map((targets) => ({ probe_cc: 'XA', targets: targets.split(' ') }));
  expect((await withCategories(db, events)).map(({ categories }) => categories)).toEqual(Object.values(expected));
  // The page of a country agrees.
  const params = { probe_cc: 'XA', domains: ['twitter.com', 'pages.example'] };
  const listed = await db.query<any>(sql('api/categories'), params);
  expect(listed.map(({ codes }) => codes).sort()).toEqual([['GRP'], ['LGBT']]);
});
