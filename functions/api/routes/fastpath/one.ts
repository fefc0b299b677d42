import pLimit from 'p-limit';
import { z } from 'zod';
import { sourceIdOf } from '../../../ledger/source-id.js';
import { sql } from '../../../platform/assets.js';
import type { Database } from '../../../platform/database/database.js';
import { startOfHour, toIso } from '../../../platform/time.js';
import { time } from '../../fields.js';
import { text, toggle } from '../../parameters.js';
import { type Call, defineRoute, HttpError } from '../../route.js';
import { describedFields, describer, readRows, type Row } from './rows.js';
import { Selection } from './source.js';

/** Searching an object keeps the process busy, and `oonipipe serve` has other requests to answer. */
const searches = pLimit(2);

const ids = z.object({
  measurement_uid: text.optional().describe('Any uid under which it has been seen'),
  report_id: text.optional(),
  input: text.optional().describe('With report_id. Leave it out for a test that has none'),
});

async function find(
  db: Database,
  { measurement_uid, report_id, input = '' }: z.output<typeof ids>,
): Promise<Row | undefined> {
  const selection = new Selection();
  selection.hasCategory = true;
  if (measurement_uid) selection.stored.withUids([measurement_uid]);
  else if (report_id) selection.filterByReport(report_id).stored.equal({ input });
  else throw new HttpError(400, 'Give measurement_uid, or report_id with input');
  return (await readRows(db, selection, { limit: 1, offset: 0, order: 'asc' }))[0];
}

/** A measurement's row in tier 1. An imported measurement has none. */
interface Stored {
  readonly source_id: string;
  readonly test_start_time: string;
}

async function readStored(db: Database, row: Row): Promise<Stored | undefined> {
  return (await db.query<Stored>(sql('api/fastpath/stored'), { ...row }))[0];
}

/** Reads the measurement's JSON from its source object. The error messages are public, so they name no path. */
async function readRaw({ db, config, logger }: Call, row: Row, stored: Stored | undefined): Promise<string> {
  const hour = startOfHour(row.milliseconds / 1000);
  const objects = await db.query<Record<'object_key' | 'etag' | 'location', string>>(sql('api/fastpath/objects'), {
    hour,
  });
  const object = objects.find((each) => sourceIdOf(each) === stored?.source_id);
  if (!object) throw new HttpError(410, 'This measurement was imported, so its place in the archive is not known');
  const { max_seconds } = config.api;
  const signal = AbortSignal.timeout(max_seconds * 1000);
  const { readOriginal } = await import('../../../observations/original.js');
  const raw = await searches(() => readOriginal({ ...object, ...row }, config.archive, signal)).catch(
    (error: unknown) => {
      if (signal.aborted)
        throw new HttpError(504, `The object that holds this measurement could not be read in ${max_seconds} seconds`);
      logger.error('An object could not be read', { object_key: object.object_key, error });
      throw new HttpError(502, 'The object that holds this measurement cannot be read just now');
    },
  );
  if (raw === undefined)
    throw new HttpError(410, 'The object that held this measurement is gone, or no longer holds it');
  return raw;
}

export const rawMeasurement = defineRoute({
  path: '/api/v1/raw_measurement',
  summary: "A measurement as it was uploaded, less the probe's address and identifier. It is {} if none is known",
  input: ids,
  reply: z.record(z.string(), z.unknown()),
  async run(asked, call) {
    const row = await find(call.db, asked);
    return row ? JSON.parse(await readRaw(call, row, await readStored(call.db, row))) : {};
  },
});

export const measurementMeta = defineRoute({
  path: '/api/v1/measurement_meta',
  summary: "One measurement's outcome, as in OONI's API. It is {} if none is known",
  input: ids.extend({ full: toggle.default(false).describe('Adds raw_measurement') }),
  reply: z
    .object({
      ...describedFields,
      probe_asn: z.int(),
      measurement_start_time: time,
      test_start_time: time,
      category_code: z.string(),
      scores: z.string().describe('JSON'),
      raw_measurement: z.string().describe('JSON. Empty if it cannot be had'),
      raw_measurement_error: z.string().describe('Why it cannot'),
    })
    .partial(),
  async run({ full, ...asked }, call) {
    const { db } = call;
    const row = await find(db, asked);
    if (!row) return full ? { raw_measurement: '' } : {};
    const stored = await readStored(db, row);
    const { scores, ...described } = (await describer(db, [row]))(row);
    const measurement_start_time = toIso(row.milliseconds / 1000);
    const meta = {
      ...described,
      probe_asn: row.probe_asn,
      measurement_start_time,
      test_start_time: stored?.test_start_time ?? measurement_start_time,
      category_code: row.category,
      scores: JSON.stringify(scores),
    };
    if (!full) return meta;
    try {
      return { ...meta, raw_measurement: await readRaw(call, row, stored) };
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      return { ...meta, raw_measurement: '', raw_measurement_error: error.message };
    }
  },
});
