import { expect, test } from 'vitest';
import { SERVICES, siteOf, siteSql, targetsOf } from '../../rules/targets.js';
import { testServices } from '../support/services.js';

const SITES = {
  'www.news.example': 'news.example',
  'blog.news.example': 'blog.news.example',
  'www.com': 'www.com',
  'www.x.com': 'twitter.com',
  'signal/chat': 'signal',
  '192.0.2.1': '192.0.2.1',
  constructor: 'constructor',
};

test.each(Object.entries(SITES))('%s is a target of %s', (target, site) => {
  expect(siteOf(target)).toBe(site);
  expect(targetsOf(site)).toContain(target);
});

test('no hostname belongs to two services', () => {
  const names = Object.entries(SERVICES).flat(2);
  expect(new Set(names).size).toBe(names.length);
});

test('SQL gives the same sites', async () => {
  const { db } = await testServices();
  const targets = [...Object.keys(SITES), ...Object.keys(SERVICES).flatMap(targetsOf), ''];
  const rows = await db.query(
    `SELECT ${siteSql()} AS site FROM (SELECT arrayJoin({targets:Array(String)}) AS target)`,
    { targets },
  );
  expect(rows).toEqual(targets.map((target) => ({ site: siteOf(target) })));
});
