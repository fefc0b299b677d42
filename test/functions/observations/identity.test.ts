import { describe, expect, it } from 'vitest';
import { connect, request, webMeasurement } from '../../support/measurements.js';
import { rowsOf } from './observing.js';

const original = webMeasurement();
const idOf = (raw: unknown) => rowsOf(raw).shared.measurement_id;
const rewritten = (change: (value: any) => unknown) =>
  JSON.parse(JSON.stringify(original, (_, value) => change(value)));
const isObject = (value: unknown) => value?.constructor === Object;
const withBody = (body: string) =>
  webMeasurement('site.example', {}, { requests: [request('https://site.example/', { body })] });

describe("a measurement's identity", () => {
  it('is frozen, since stored rows carry it', () => {
    expect(idOf(original)).toMatchInlineSnapshot(`"9c32e8f8c9ce7cdd"`);
    const bodies = ['', 'é'.repeat(300), 'body '.repeat(100), '<"\n'.repeat(3000)];
    expect(bodies.map((body) => idOf(withBody(body)))).toMatchInlineSnapshot(`
      [
        "fb298b7931671ddf",
        "02b3791b397e5d9a",
        "3ba2dedd1987f598",
        "f7272ce858a8eed8",
      ]
    `);
  });

  it.each<[string, unknown]>([
    ['resubmitted', { ...original, report_id: 'other', measurement_uid: 'other', id: 'other' }],
    [
      'with its keys reversed',
      rewritten((value) => (isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value)),
    ],
    ['without its nulls', rewritten((value) => value ?? undefined)],
    ['with numbers as text', rewritten((value) => (typeof value === 'number' ? String(value) : value))],
    ['with a bare AS number', { ...original, probe_asn: 64_496, probe_cc: 'it' }],
    ...[10, 9, 6, 3].map((digits): [string, unknown] => [
      `rounded to ${digits} decimals`,
      rewritten((value) => (typeof value === 'number' ? Number(value.toFixed(digits)) : value)),
    ]),
    ...[
      '2024-03-01T10:00:05Z',
      '2024-03-01T11:00:05.000+01:00',
      '2024/3/1 10:00:05',
      '01.03.2024 10:00:05',
      '20240301T100005Z',
      'Fri, 01 Mar 2024 10:00:05 GMT',
      'March 1, 2024 10:00:05',
      1709287205,
      '1709287205000',
    ].map((measurement_start_time): [string, unknown] => [
      `started at ${measurement_start_time}`,
      { ...original, measurement_start_time },
    ]),
  ])('is the same for a copy %s', (_, copy) => expect(idOf(copy)).toBe(idOf(original)));

  it('differs with anything that was observed, and with the observer', () => {
    const changes = [
      { probe_id: 'a' },
      { probe_id: 'b' },
      { test_start_time: '2024-03-01 09:00:00' },
      { test_runtime: 0.652 },
      { probe_asn: 'AS1' },
      { resolver_ip: '8.8.8.8' },
      { annotations: { platform: 'ios' } },
    ];
    const timings = [
      [0.1, 0.2],
      [0.2, 0.1],
      [0.1, 0.201],
    ].map((times) =>
      webMeasurement('site.example', {}, { tcp_connect: times.map((t) => connect('192.88.99.1', 80, { t })) }),
    );
    const all = [
      original,
      ...changes.map((change) => ({ ...original, ...change })),
      ...timings,
      ...['a', 'b'].map((end) => withBody('x'.repeat(9000) + end)),
    ];
    expect(new Set(all.map(idOf)).size).toBe(all.length);
  });

  it.each(['01/03/2024 10:00:05', '2024-02-30 10:00:05', '0001-01-01 00:00:00'])(
    'is refused for the start time %s',
    (measurement_start_time) => {
      expect(() => idOf({ ...original, measurement_start_time })).toThrow(measurement_start_time);
    },
  );

  it.each(['15/08/2022 19:01:30', '8/15/2022 19:01:30'])(
    'reads %s, which can mean only one day',
    (measurement_start_time) => {
      expect(rowsOf({ ...original, measurement_start_time }).shared.measurement_start_time).toBe(
        Date.UTC(2022, 7, 15, 19, 1, 30) / 1000,
      );
    },
  );

  it("gives a measurement with no uid one of OONI's shape", () => {
    expect(rowsOf(original).shared.measurement_uid).toMatch(/^20240301100005\.000000_IT_webconnectivity_[0-9a-f]{16}$/);
  });

  it('puts the measurements of one run in one session, whatever their report ids', () => {
    const sessions = [{}, { report_id: 'other' }, { test_start_time: '2024-03-01 09:00:00' }].map(
      (more) => rowsOf(webMeasurement('a.example', more)).shared.session_id,
    );
    expect(sessions.map((session) => session === sessions[0])).toEqual([true, true, false]);
  });
});
