import { handle } from 'hono/aws-lambda';
import { afterAll, describe, expect, it } from 'vitest';
import { messageFor } from '../../../functions/alerts/message.js';
import { createApp } from '../../../functions/api/app.js';
import { listEvents } from '../../../functions/queries/events.js';
import { explorerUrl } from '../../../functions/queries/links.js';
import { parseFeed } from '../../support/feed.js';
import { HOSTILE, publishedWorld } from '../../support/published.js';

const { app, services, readOnly } = await publishedWorld();
afterAll(() => readOnly.close());
const events = await listEvents(readOnly);
const feedAt = async (query: string) => parseFeed(await (await app.request(`/api/v1/feed.atom${query}`)).text());

describe('in a feed parser', () => {
  it('each entry has the words, the date and the page of its event', async () => {
    const { meta, items } = await feedAt('');
    expect([meta['#type'], meta.title, items.length]).toEqual(['atom', 'Internet censorship events', 2]);
    for (const item of items) {
      const event = (await (await app.request(`/api/v1${new URL(item.link).pathname}`)).json()) as any;
      expect((item as any)['atom:title']['#']).toBe(event.title);
      expect([item.guid, item.pubdate]).toEqual([`urn:oonipipe:event:${event.event_id}`, new Date(event.detected_at)]);
      expect(item.date!.getTime()).toBeGreaterThanOrEqual(item.pubdate!.getTime());
      expect(item.summary).toContain(event.evidence);
      expect((await app.request(item.link)).status).toBe(200);
    }
  });

  it('hostile names stay text, and a feed with no entry is a feed', async () => {
    const { items } = await feedAt(`?probe_cc=XB&target=${encodeURIComponent(HOSTILE.hostname)}&%01%26%3C=1`);
    expect(items.map(({ summary }) => summary)).toEqual([expect.stringMatching(/^&lt;img src=[^<>]*$/)]);
    expect(await feedAt('?probe_cc=IT')).toMatchObject({
      meta: { title: expect.stringContaining('Italy') },
      items: [],
    });
  });
});

describe('behind API Gateway', () => {
  const domainName = 'abc123.execute-api.eu-central-1.amazonaws.com';
  const rawQueryString = 'probe_cc=XA&probe_cc=IT';

  it.each([
    ['its own address', undefined, `https://${domainName}`],
    ['the address of a proxy in front of it', 'https://censorship.example/', 'https://censorship.example'],
  ])('the links of a feed have %s', async (_, dashboard_url, origin) => {
    const config = { ...services.config, alerts: { ...services.config.alerts, dashboard_url } };
    const { body } = await handle(createApp({ ...services, config, db: readOnly }))({
      ...{ version: '2.0', rawPath: '/api/v1/feed.atom', rawQueryString },
      headers: { host: domainName, 'x-forwarded-proto': 'https', 'x-forwarded-host': 'stranger.example' },
      requestContext: { domainName, stage: '$default', http: { method: 'GET' } },
    } as any);
    const { meta, items } = await parseFeed(body);
    expect([meta.xmlurl, ...items.map(({ link }) => link)]).toEqual([
      `${origin}/api/v1/feed.atom?${rawQueryString}`,
      `${origin}/events/${events.find(({ probe_cc }) => probe_cc === 'XA')!.event_id}`,
    ]);
  });
});

describe('OONI Explorer', () => {
  const real = '20250527233111.802678_ID_webconnectivity_5a37ec909dbf14e3';

  it.each([
    [real, true],
    ['0120200921b89d540978952253ec9e75a5e07740', true],
    ['20221105223929.000000_JP_whatsapp_7716ba72f2dd7667', false],
    ['imported/3', false],
    [`${real}/../../elsewhere`, false],
  ])('is offered for %s: %s', (uid, isOffered) => {
    expect(explorerUrl(uid)).toBe(isOffered ? `https://explorer.ooni.org/m/${uid}` : undefined);
  });

  it('is linked from an alert only for the witnesses that it knows', () => {
    const event = events.find(({ probe_cc }) => probe_cc === 'XA')!;
    expect(event.witnesses_before).not.toEqual([]);
    const owed = {
      entry: 'announced',
      event_id: event.event_id,
      event: JSON.stringify({ ...event, witnesses_during: [real] }),
    };
    expect(messageFor(owed as any, services.config).links).toEqual([
      { label: 'Measurement during', url: `https://explorer.ooni.org/m/${real}` },
    ]);
  });
});
