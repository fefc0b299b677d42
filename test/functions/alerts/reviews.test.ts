import { afterAll, beforeAll, expect, test } from 'vitest';
import { deliver } from '../../../functions/alerts/deliver.js';
import { loadConfig } from '../../../functions/platform/config.js';
import type { Services } from '../../../functions/platform/services.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { listEvents, markEvent } from '../../../functions/queries/events.js';
import { readMarkLabels } from '../../../functions/queries/labels.js';
import { readHistory } from '../../../functions/queries/marks.js';
import { readQueue } from '../../../functions/queries/review-queue.js';
import { listen } from '../../support/http.js';
import { END, reviewVisits } from '../../support/review-world.js';
import { testServices } from '../../support/services.js';
import { addVisits } from '../../support/tier2-rows.js';

const posts: string[] = [];
const bodies: string[] = [];
const receiver = await listen((request, body, response) => {
  const { entry, event } = JSON.parse(body.toString());
  if (event) posts.push(`${request.url} ${entry} ${event.kind}`);
  bodies.push(body.toString());
  response.end();
});
afterAll(receiver.close);
const hook = (name: string) => ({ webhook_url: `${receiver.url}/${name}`, webhook_secret: 'k'.repeat(24) });

let services: Services;
const clock = { now: END };
const eventIn = async (probe_cc: string) => (await listEvents(services.db, { countries: [probe_cc] }))[0]!;

/** What is sent after a mark. */
async function sentAfter(probe_cc: string, mark: string) {
  const word = { mark, note: 'A court order', author: 'the author', private_note: 'the private note' };
  await markEvent(services.db, await eventIn(probe_cc), word);
  await deliver(services);
  return posts.splice(0).sort();
}

beforeAll(async () => {
  const subscriptions = [{ name: 'careful', ...hook('careful'), reviewed: true }];
  services = await testServices({ now: () => clock.now }, { alerts: { ...hook('all'), subscriptions } as any });
  await addVisits(services, reviewVisits());
});

test('a subscription to reviewed events waits for a confirmation, and hears if that is withdrawn', async () => {
  await deliver(services);
  expect(posts.splice(0)).toEqual(['/all announced blocking']);
  // The events are now too old to be news by themselves.
  clock.now = Math.max(Date.now() / 1000, END + 1e6);
  expect(await sentAfter('XA', 'unsure')).toEqual([]);
  expect(await sentAfter('XA', 'confirmed')).toEqual(['/careful announced blocking']);
  expect(await sentAfter('XA', 'confirmed')).toEqual([]);
  expect(await sentAfter('XA', '')).toEqual(['/careful corrected blocking']);
  expect(await sentAfter('XA', 'confirmed')).toEqual(['/careful revised blocking']);
  expect(await sentAfter('XA', 'false')).toEqual(['/all corrected blocking', '/careful corrected blocking']);
});

test('confirming a suspected event makes it a block and announces it, until the confirmation is withdrawn', async () => {
  const toBoth = (what: string) => [`/all ${what}`, `/careful ${what}`];
  expect(await eventIn('XB')).toMatchObject({ kind: 'suspected', mark: '', reviewed_at: null });
  expect(await sentAfter('XB', 'unsure')).toEqual([]);
  expect(await sentAfter('XB', 'confirmed')).toEqual(toBoth('announced blocking'));
  const promoted = { kind: 'blocking', detected_kind: 'suspected' };
  expect(await eventIn('XB')).toMatchObject({ ...promoted, confidence: 'medium' });
  expect(await listBlocks(services.db, { countries: ['XB'], kinds: ['blocking'] })).toMatchObject([promoted]);
  expect(await sentAfter('XB', 'unsure')).toEqual(toBoth('corrected suspected'));
  expect(await sentAfter('XB', 'confirmed')).toEqual(toBoth('revised blocking'));
  expect(await sentAfter('XB', 'false')).toEqual(toBoth('corrected suspected'));
  expect(await sentAfter('XB', '')).toEqual([]);
  const history = await readHistory(services.db, await eventIn('XB'));
  expect(history.map(({ mark }) => mark)).toEqual(['unsure', 'confirmed', 'unsure', 'confirmed', 'false', '']);
  expect(bodies[0]).toContain('No person has reviewed it.');
  expect(bodies.join()).toContain('Confirmed by a reviewer: A court order.');
  expect(bodies.join()).not.toMatch(/the author|the private note/);
});

test('a mark follows a site out of its event, and never to an event beside it', async () => {
  const { db } = services;
  const { event_id } = await eventIn('XC');
  const copy = (changes: string) =>
    db.command(
      `INSERT INTO folded_events SELECT * REPLACE (${changes}, row_version + 1 AS row_version)
       FROM (SELECT * FROM folded_events FINAL WHERE event_id = {event_id:String})`,
      { event_id },
    );
  const confirmed = async () =>
    (await listEvents(db, { countries: ['XC'], marks: ['confirmed'] })).map((each) => each.event_id);
  await markEvent(db, await eventIn('XC'), { mark: 'confirmed', note: '' });
  await copy("'XC-moved' AS event_id, 'blocking' AS kind");
  await copy("'XC-elsewhere' AS event_id, [64505] AS asns");
  expect(await confirmed()).toEqual([event_id]);
  await copy('1 AS is_deleted');
  expect(await confirmed()).toEqual(['XC-moved']);

  const [moved] = await listEvents(db, { event_ids: ['XC-moved'] });
  await markEvent(db, moved!, { mark: 'false', note: '' });
  expect(await readHistory(db, moved!)).toMatchObject([{ mark: 'confirmed' }, { mark: 'false' }]);
  expect((await readMarkLabels(db)).filter(({ probe_cc }) => probe_cc === 'XC')).toMatchObject([
    { event_class: 'false_positive_event' },
  ]);
});

test('a suspicion that was doubted returns to the queue when it becomes a block', async () => {
  const { db } = services;
  const waiting = async () => (await readQueue(db, { countries: ['XB'] })).n_waiting;
  expect(await waiting()).toBe(1);
  await markEvent(db, await eventIn('XB'), { mark: 'false', note: '' });
  expect(await waiting()).toBe(0);
  await db.command(
    `INSERT INTO folded_events SELECT * REPLACE ('blocking' AS kind, row_version + 1 AS row_version)
     FROM (SELECT * FROM folded_events FINAL WHERE probe_cc = 'XB')`,
  );
  expect([await waiting(), (await eventIn('XB')).mark]).toEqual([1, 'false']);
  await markEvent(db, await eventIn('XB'), { mark: 'false', note: '' });
  expect(await waiting()).toBe(0);
});

test('a subscription cannot ask for both suspected and reviewed events', () => {
  const subscriptions = [{ name: 'both', ...hook('both'), reviewed: true, suspected: true }];
  expect(() => loadConfig({}, { alerts: { subscriptions } as any })).toThrow(/both suspected and reviewed/);
});
