import { expect, test } from 'vitest';
import { APPS } from '../../rules/apps.js';
import { categoriesOfApp, serviceOf, sitesOfService } from '../../rules/services.js';

test.each(['telegram', 'telegram/dc_pool', 'telegram.org', 'www.telegram.org', 't.me'])('%s is Telegram', (name) => {
  expect(serviceOf(name)).toBe('telegram');
  expect(sitesOfService(name)).toEqual(['telegram', 'telegram.org']);
});

test.each([
  ['www.x.com', 'twitter.com'],
  ['constructor', 'constructor'],
])('%s, which has no app, is its own service', (name, site) => {
  expect([serviceOf(name), sitesOfService(name), categoriesOfApp(name)]).toEqual([site, [site], []]);
});

test('every app has a category, and its website has none of ours', () => {
  expect(Object.keys(APPS).filter((app) => categoriesOfApp(app).length === 0)).toEqual([]);
  expect(['signal/chat', 'torsf', 'signal.org'].map(categoriesOfApp)).toEqual([['COMT'], ['ANON'], []]);
});
