import { z } from 'zod';
import { MECHANISMS, describeMechanism } from '../../../rules/mechanisms.js';
import { listRules } from '../../../rules/registry.js';
import { RULE_SET_ID } from '../../../rules/rule-set-id.js';
import { VERDICTS } from '../../../rules/verdicts.js';
import { explainMeasurement } from '../../queries/explanation.js';
import { explainRejection } from '../../queries/explanation-rejection.js';
import { resultsOf, time } from '../fields.js';
import { text } from '../parameters.js';
import { defineRoute, HttpError } from '../route.js';

const string = z.string();
const rows = (description: string): z.ZodType<readonly unknown[]> => z.array(z.unknown()).describe(description);
const rule = z.object({ id: string, description: string });

export const explanation = defineRoute({
  path: '/api/v1/measurements/{measurement_uid}/explanation',
  summary: 'Why a measurement got its verdict, as `oonipipe explain --format json` gives it',
  input: z.object({ measurement_uid: text }),
  reply: z.object({
    measurement_uid: string,
    measurement_start_time: time,
    input: string.nullable(),
    test_name: string,
    probe_cc: string,
    probe_asn: z.int(),
    judgments: z.array(
      z.object({
        target: string,
        verdict: z.enum(VERDICTS),
        mechanism: string,
        reason: string,
        pool: z.object({ tried: z.int(), lost: z.int(), down: z.int() }).nullable(),
        rule_set: string,
        fingerprints_snapshot: string,
        layers: z.array(
          z.object({ layer: string, class: string, blocked: z.number(), down: z.number(), ok: z.number(), rule }),
        ),
        findings: z.array(
          z.object({
            layer: string,
            hostname: string,
            address: string,
            port: z.int(),
            failure: string,
            rules: z.array(rule),
          }),
        ),
        earlier: rows('What the row said before'),
      }),
    ),
    remark: string.describe('Why it has no judgment, whether it is set aside, or what a middlebox test found'),
    tampering: z.object({ seen: z.boolean().nullable(), details: z.array(string).readonly() }).nullable(),
    endpoints: rows('What the probe saw, in columns of obs_web'),
    control: rows('What its test helper saw, in columns of obs_web_ctrl'),
    control_failure: string.nullable().describe('Why the probe got no answer from its helper'),
    control_remark: string.describe('What stood in for a control that is missing'),
    hour_control: rows('What all test helpers saw of the same hostnames in its hour'),
    snapshots: rows('The reference snapshots used'),
    vantage: z
      .object({
        probe_as_org_name: string,
        resolver_asn: z.int(),
        resolver_as_org_name: string,
        probe_analysis: string.nullable().describe("The probe's own verdict"),
      })
      .nullable(),
    fingerprints: z.array(z.object({ name: string, scope: string })).describe('Those that matched its pages'),
  }),
  async run({ measurement_uid }, { db }) {
    const found = await explainMeasurement(db, measurement_uid);
    if (!found)
      throw new HttpError(
        404,
        (await explainRejection(db, measurement_uid)) ?? 'No measurement with this uid has been read',
      );
    return found;
  },
});

export const rules = defineRoute({
  path: '/api/v1/rules',
  summary: 'The scoring rules, in the order in which they win, and the mechanisms in words',
  input: z.object({}),
  reply: resultsOf(
    z.object({
      layer: string,
      id: string,
      blocked: z.number(),
      down: z.number(),
      ok: z.number(),
      class: string,
      verdict: string,
      mechanism: string,
      description: string,
    }),
  ).extend({ rule_set: string, mechanisms: z.record(string, string) }),
  run: async () => ({
    rule_set: RULE_SET_ID,
    mechanisms: Object.fromEntries(Object.keys(MECHANISMS).map((name) => [name, describeMechanism(name)])),
    results: listRules(),
  }),
});
