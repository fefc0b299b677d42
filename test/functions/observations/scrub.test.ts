import { describe, expect, it } from 'vitest';
import { scrubberOf } from '../../../functions/observations/measurement/scrub.js';
import { request, webMeasurement } from '../../support/measurements.js';
import { rowsOf } from './observing.js';

const scrubbed = (probe_ip: string, text: string) => scrubberOf({ raw: { probe_ip } })({ text }).text;

describe("the probe's address", () => {
  it.each([
    ['::ffff:198.51.100.7', '198.51.100.7'],
    ['::ffff:198.51.100.7', '::ffff:c633:6407'],
    ['198.51.100.7:4711', '198.51.100.7'],
    [' 198.51.100.7/32', '198.51.100.7'],
    ['[2001:db8::77]:4711', '2001:db8::77'],
    ['2001:db8::77:54321', '2001:db8::77'],
    ['198.51.100.7', '7.100.51.198'],
    ['198.51.100.7', '7-100-51-198'],
    ['198.51.100.7', '198-051-100-007'],
    ['198.51.100.7', 'C6336407'],
    ['198.51.100.7', '3325256711'],
    ['2001:db8::77', [...'20010db8'.padEnd(30, '0'), '7', '7'].reverse().join('.')],
    ['2001:db8::77', '2001:db8::77'],
    ['2001:db8::77', '2001:0DB8:0:0:0:0:0:77'],
    ['2001:db8::77', '2001%3A0db8%3A0000%3A0000%3A0000%3A0000%3A0000%3A0077'],
    ['2001:db8:0:0:1:0:0:0', '2001:db8::1:0:0:0'],
    ['2001:db8:0:0:1:0:0:0', '2001:db8:0:0:1::'],
  ])('%s is removed when spelled %s', (address, spelling) => {
    expect(scrubbed(address, `/?ip=${spelling}&x`)).toBe('/?ip=[scrubbed]&x');
  });

  it('is removed from a reverse name that has its hex digits between letters', () => {
    expect(scrubbed('198.51.100.7', 'cablec6336407dsl.example')).toBe('cable[scrubbed]dsl.example');
  });

  it.each(['::ffff:', '64:ff9b::'])('is removed from an IPv6 address that holds it after %s', (prefix) => {
    expect(scrubbed('198.51.100.7', `[${prefix}c633:6407]`)).toBe(`[${prefix}[scrubbed]]`);
  });

  it.each(['2001:db8::771', '2001:db8::1:77', '2001:db8:77::1'])('is not confused with %s', (other) => {
    expect(scrubbed('2001:db8::77', other)).toBe(other);
  });

  it('is not quoted by a rejection', () => {
    const raw = { ...webMeasurement(), probe_ip: '198.51.100.7', measurement_start_time: '198.51.100.7' };
    expect(() => rowsOf(raw)).toThrow('"[scrubbed]", is not a time');
  });
});

it.each(['f00dfeed'.repeat(8), 'an id/with+signs=='])('keeps the identifier %s in its own column alone', (probe_id) => {
  const response = {
    code: 302,
    body: `<title>Hello ${probe_id.toUpperCase()}</title>`,
    headers: { Location: `http://a.example/?id=${encodeURIComponent(probe_id)}` },
  };
  const { shared, web } = rowsOf(
    webMeasurement('a.example', { probe_id }, { requests: [request('http://a.example/', response)] }),
  );
  expect(shared.probe_id).toBe(probe_id);
  expect(web.find((row) => row.http_title)).toMatchObject({
    http_title: 'Hello [scrubbed]',
    http_response_header_location: 'http://a.example/?id=[scrubbed]',
  });
});
