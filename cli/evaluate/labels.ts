// OONI's two exports of labels: blocking events, and verdicts on one site, network and week.
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { asn } from '../../functions/api/parameters.js';
import { countrySchema, targetSchema } from '../../functions/platform/config-schema.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import { timeSchema } from '../../functions/platform/time.js';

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
    event_class: word.pipe(z.literal('true_event')).optional(),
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

export type EventLabel = z.output<typeof eventSchema>;
export type IntervalLabel = z.output<typeof intervalSchema>;

export interface Labels {
  readonly events: EventLabel[];
  readonly intervals: IntervalLabel[];
  /** Entries that a later one replaces. */
  readonly superseded: number;
  /** Why each entry that cannot be used cannot. */
  readonly problems: string[];
}

const entries = z.array(z.unknown()).optional();
const fileSchema = z.object({ events: entries, intervals: entries });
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

export async function readLabels(path: string): Promise<Labels> {
  const { events, intervals } = fileSchema.safeParse(await readJson(path)).data ?? {};
  if (!events && !intervals)
    throw new UsageError(`${path} is no export of labels: it has no list "events" or "intervals"`);
  const problems: string[] = [];
  let superseded = 0;
  const usable = <Label>(name: string, all: readonly unknown[] | undefined, schema: z.ZodType<Label>): Label[] => {
    const labels = new Map<string, { label: Label; index: number }>();
    for (const [index, entry] of (all ?? []).entries()) {
      const { data, error } = schema.safeParse(entry);
      const causes = error?.issues.map((issue) => [...issue.path, issue.message].join(': '));
      const same = labels.get(JSON.stringify(data));
      if (supersededSchema.safeParse(entry).success) superseded++;
      else if (same) problems.push(`${path}, ${name} ${index + 1}: it repeats ${name} ${same.index + 1}`);
      else if (data) labels.set(JSON.stringify(data), { label: data, index });
      else problems.push(`${path}, ${name} ${index + 1}: ${causes?.join('; ')}`);
    }
    return [...labels.values()].map(({ label }) => label);
  };
  const read = {
    events: usable('event', events, eventSchema),
    intervals: usable('interval', intervals, intervalSchema),
  };
  return { ...read, superseded, problems };
}
