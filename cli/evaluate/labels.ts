// OONI's three exports of labels: events, verdicts on one site, network and week, and single measurements.
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { asn } from '../../functions/api/parameters.js';
import { countrySchema, targetSchema } from '../../functions/platform/config-schema.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import { timeSchema } from '../../functions/platform/time.js';
import { EVENT_CLASSES, type EventLabel, LABEL_KINDS } from '../../functions/queries/labels.js';
import { type Designs, designsSchema, reweighted } from './weights.js';
import { note } from '../terminal.js';

/** OONI's exports hold about 2 kB for each label. */
const MOST_BYTES = 20_000_000;

const word = z.string().trim().toLowerCase();
const asnSchema = z.coerce.string().pipe(asn);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const eventSchema = z
  .object({
    event_id: z.string(),
    title: z.string().default(''),
    probe_cc: countrySchema,
    asn_scope: listOf(asnSchema),
    target_set: listOf(targetSchema),
    test_names: listOf(word),
    onset_earliest: timeSchema,
    onset_latest: timeSchema.nullish(),
    resolution_latest: timeSchema.nullish(),
    event_class: word.pipe(z.enum(EVENT_CLASSES)).default('true_event'),
    event_kind: word.pipe(z.enum(LABEL_KINDS)).default('blocking'),
  })
  .transform((label) => ({ ...label, onset_latest: label.onset_latest ?? label.onset_earliest }))
  .refine((label) => label.onset_earliest <= label.onset_latest, 'onset_latest is before onset_earliest');

const intervalSchema = z
  .object({
    interval_id: z.string(),
    probe_cc: countrySchema,
    probe_asn: asnSchema,
    domain: targetSchema,
    window_start: timeSchema,
    window_end: timeSchema,
    verdict: word.pipe(z.enum(['quiet_observed', 'event_present', 'blocked_throughout', 'uncertain'])),
    sampling_weight: z.coerce.number().positive(),
  })
  .refine((label) => label.window_start < label.window_end, 'window_end is not after window_start');

const measurementSchema = z.object({
  measurement_uid: z.string().trim().min(1).max(200),
  label: word.pipe(z.enum(['blocked', 'down', 'ok', 'unadjudicated', 'unusable'])),
  sampling_weight: z.coerce.number().positive().nullish(),
  sampling_design_id: z.string().nullish().catch(null),
  sampling_stratum: z.string().nullish().catch(null),
  // These fields are only used to load the measurement.
  probe_cc: countrySchema.nullish().catch(null),
  test_name: word.nullish().catch(null),
  target: z.string().nullish().catch(null),
  observed_at: timeSchema.nullish().catch(null),
});

export type MeasurementLabel = z.output<typeof measurementSchema>;
export type IntervalLabel = z.output<typeof intervalSchema>;

export interface Labels {
  readonly events: EventLabel[];
  readonly intervals: IntervalLabel[];
  readonly measurements: MeasurementLabel[];
  /** Entries that a later one replaces. */
  readonly superseded: number;
  /** For each unusable entry, the reason. */
  readonly problems: string[];
}

const entries = z.array(z.unknown()).optional();
const fileSchema = z.object({ events: entries, intervals: entries, labels: entries, sampling_designs: designsSchema });
const supersededSchema = z.object({ superseded_by: z.string().min(1) });

async function readJson(path: string): Promise<unknown> {
  try {
    if ((await stat(path)).size > MOST_BYTES) throw new Error(`it is larger than ${MOST_BYTES / 1e6} MB`);
    const bytes = await readFile(path);
    // Windows PowerShell redirects output as UTF-16.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    throw new UsageError(`Cannot read ${path} as JSON: ${messageOf(error)}`);
  }
}

async function readExport(path: string): Promise<z.output<typeof fileSchema> & { path: string }> {
  const file = fileSchema.safeParse(await readJson(path)).data;
  if (file?.events || file?.intervals || file?.labels) return { ...file, path };
  throw new UsageError(`${path} is no export of labels: it has no list "events", "intervals" or "labels"`);
}

/** The labels of several exports together. */
export async function readLabels(paths: readonly string[]): Promise<Labels> {
  const files = await Promise.all(paths.map(readExport));
  const problems: string[] = [];
  let superseded = 0;
  function usable<Label>(
    name: 'event' | 'interval' | 'label',
    schema: z.ZodType<Label>,
    keyOf: (label: Label) => string = JSON.stringify,
  ): Label[] {
    const labels = new Map<string, { label: Label; path: string; index: number }>();
    for (const { path, [`${name}s` as const]: all = [] } of files) {
      for (const [index, entry] of all.entries()) {
        const { data, error } = schema.safeParse(entry);
        const causes = error?.issues.map((issue) => [...issue.path, issue.message].join(': '));
        const same = data && labels.get(keyOf(data));
        const place = `${path}, ${name} ${index + 1}`;
        if (supersededSchema.safeParse(entry).success) superseded++;
        else if (same)
          problems.push(
            `${place}: it repeats ${name} ${same.index + 1}${same.path === path ? '' : ` of ${same.path}`}`,
          );
        else if (data) labels.set(keyOf(data), { label: data, path, index });
        else problems.push(`${place}: ${causes?.join('; ')}`);
      }
    }
    return [...labels.values()].map(({ label }) => label);
  }
  const designs = Object.assign({}, ...files.map(({ sampling_designs }) => sampling_designs)) as Designs;
  const read = {
    events: usable('event', eventSchema),
    intervals: usable('interval', intervalSchema),
    measurements: reweighted(
      usable('label', measurementSchema, ({ measurement_uid }) => measurement_uid),
      designs,
    ),
  };
  return { ...read, superseded, problems };
}

/** The labels of events in a file, if one is named. Those that cannot be used are reported. */
export async function readEventLabels(path?: string): Promise<Labels['events'] | undefined> {
  if (path === undefined) return undefined;
  const { events, problems } = await readLabels([path]);
  for (const problem of problems) note(`Left out: ${problem}`);
  return events;
}
