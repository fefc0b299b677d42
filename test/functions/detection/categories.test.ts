import { expect, test } from 'vitest';
import { readCategories } from '../../../functions/queries/categories.js';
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
    't.co': ['HOST'],
    'news.example': ['NEWS', 'POLR'],
    'www.pages.example': ['LGBT'],
    'signal/chat': ['COMT'],
    'unlisted.example': [],
  };
  const categoriesOf = await readCategories(db, Object.keys(expected));
  expect(Object.keys(expected).map((target) => categoriesOf('XA', target))).toEqual(Object.values(expected));
  expect(categoriesOf('XB', 'news.example')).toEqual(['NEWS', 'REL']);
});
