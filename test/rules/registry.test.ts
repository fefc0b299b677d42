import { beforeAll, describe, expect, test } from 'vitest';
import { score } from '../../functions/analysis/handler.js';
import { MECHANISMS } from '../../rules/mechanisms.js';
import { listRules, REGISTRY } from '../../rules/registry.js';
import { type Layer, LAYERS } from '../../rules/rule.js';
import { INTERFERENCE, OONI_OUTCOMES } from '../../rules/verdicts.js';
import { addFingerprints, observe } from '../support/observed.js';
import { testServices } from '../support/services.js';
import { FINGERPRINTS } from './cases.js';
import { DNS_CASES } from './dns-cases.js';
import { FEATURE_CASES } from './feature-cases.js';
import { HTTP_CASES } from './http-cases.js';
import { PAGE_CASES } from './page-cases.js';
import { TRANSPORT_CASES } from './transport-cases.js';

const CASES = [...DNS_CASES, ...TRANSPORT_CASES, ...HTTP_CASES, ...PAGE_CASES, ...FEATURE_CASES].map((one, hour) => ({
  ...one,
  hour,
}));
let rows: any[];

// Each case has an hour to itself, and one statement scores them all.
beforeAll(async () => {
  const services = await testServices();
  await addFingerprints(services.db, 'only', FINGERPRINTS);
  await observe(services.db, [
    ...CASES.map((one) => ({ ...one, common: { ...one.common, report_id: one.name } })),
    ...CASES.flatMap(({ beside = [], hour }) => beside.map((other) => ({ ...other, hour }))),
  ]);
  expect(await score.run({ scope: {} }, services)).toMatchObject({ hours: CASES.length, failed: 0, remaining: 0 });
  rows = await services.db.query('SELECT *, ooni_outcome FROM analysis_web_measurement FINAL');
}, 60_000);

function winnersOf(row: any) {
  return row.findings.map(
    ({ layer, rules }: { layer: Layer; rules: string[] }) =>
      `${layer}.${REGISTRY[layer].find(({ id }) => rules.includes(id))?.id}`,
  );
}

test.each(CASES)('$rules: $name', ({ name, rules, says, columns = {}, also = {} }) => {
  const own = rows.filter(({ report_id }) => report_id === name);
  const row = own.find(({ target }) => !(target in also));
  expect(
    Object.fromEntries(own.filter((other) => other !== row).map(({ target, verdict }) => [target, verdict])),
  ).toEqual(also);
  for (const rule of rules.split(' ')) {
    const [layer] = rule.split('.');
    if (rule.startsWith('~')) expect(winnersOf(row)).toContain(rule.slice(1));
    else expect(`${layer}.${row[`top_${layer}_rule_id`]}`).toBe(rule);
  }
  expect(`${row.verdict} ${row.mechanism}`.trim()).toBe(says);
  expect(row).toMatchObject(columns);
});

describe('the registry', () => {
  const keys = listRules().map(({ layer, id }) => `${layer}.${id}`);

  test('has a case for every rule', () => {
    const tested = CASES.flatMap(({ rules }) => rules.replaceAll('~', '').split(' '));
    expect(keys.filter((key) => !key.endsWith('.none') && !tested.includes(key))).toEqual([]);
  });

  test('leaves no endpoint of any case to the rule "none"', () => {
    expect(rows.flatMap(winnersOf).filter((key) => key.endsWith('.undefined'))).toEqual([]);
  });

  test('has unique ids, and no rule with two classes', () => {
    expect(new Set(keys).size).toBe(keys.length);
    expect(
      listRules().filter(({ blocked, down, ok }) => [blocked, down, ok].filter((w) => w > 0.5).length > 1),
    ).toEqual([]);
  });

  test('gives every verdict of interference a mechanism and a blocked layer, and no other verdict one', () => {
    for (const row of rows) {
      const isBlocked = LAYERS.some((layer) => row[`${layer}_class`] === 'blocked');
      expect([row.report_id, isBlocked && row.mechanism !== '']).toEqual([
        row.report_id,
        INTERFERENCE.includes(row.verdict),
      ]);
    }
  });

  test('gives only declared mechanisms, and the declared outcome of each verdict', () => {
    for (const { mechanism, verdict, ooni_outcome } of rows) {
      expect(['', ...Object.keys(MECHANISMS)]).toContain(mechanism);
      expect(ooni_outcome).toBe(OONI_OUTCOMES[verdict as keyof typeof OONI_OUTCOMES]);
    }
  });
});
