import { describe, expect, it } from 'vitest';
import { scrubberOf } from '../../../functions/observations/measurement/scrub.js';
import { webMeasurement } from '../../support/measurements.js';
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
    ['2001:db8::77', '2001:db8::77'],
    ['2001:db8::77', '2001:0DB8:0:0:0:0:0:77'],
    ['2001:db8::77', '2001%3A0db8%3A0000%3A0000%3A0000%3A0000%3A0000%3A0077'],
    ['2001:db8:0:0:1:0:0:0', '2001:db8::1:0:0:0'],
    ['2001:db8:0:0:1:0:0:0', '2001:db8:0:0:1::'],
  ])('%s is removed when spelled %s', (address, spelling) => {
    expect(scrubbed(address, `/?ip=${spelling}&x`)).toBe('/?ip=[scrubbed]&x');
  });

  it.each(['2001:db8::771', '2001:db8::1:77', '2001:db8:77::1'])('is not confused with %s', (other) => {
    expect(scrubbed('2001:db8::77', other)).toBe(other);
  });

  it('is not quoted by a rejection', () => {
    const raw = { ...webMeasurement(), probe_ip: '198.51.100.7', measurement_start_time: '198.51.100.7' };
    expect(() => rowsOf(raw)).toThrow('"[scrubbed]", is not a time');
  });
});
