import { z } from 'zod';
import { INTERFERENCE, VERDICTS } from '../../../rules/verdicts.js';
import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, fromIso } from '../../platform/time.js';
import { alertsOfEvent, changepointsOfEvent, type Event } from '../../queries/events.js';
import type { AlertEntry } from '../../queries/events-alerts.js';
import { Conditions } from '../conditions.js';
import { MAX_TARGETS, filterByBlocks, filterByEvent, requireEvent } from '../event-filter.js';
import { strings, time } from '../fields.js';
import { text } from '../parameters.js';
import { defineRoute } from '../route.js';

const string = z.string();

const witnessSchema = z.object({
  phase: z.enum(['before', 'during', 'after']),
  measurement_uid: string,
  measurement_start_time: time,
  target: string,
  probe_asn: z.int(),
  verdict: z.enum(VERDICTS),
  mechanism: string,
});

export const alertSchema = z.object({
  logged_at: time,
  entry: string,
  event_id: string,
  destinations: strings,
  detail: string,
});

/** What an operator typed as the reason for a pause, and what a destination answered, are not for the public. */
export function publicAlert({
  logged_at,
  entry,
  event_id,
  destinations,
  detail,
}: AlertEntry): z.output<typeof alertSchema> {
  return {
    logged_at,
    entry,
    event_id,
    destinations,
    detail: entry === 'revised' || entry === 'corrected' ? detail : '',
  };
}

async function witnessesOf(db: Database, found: Event): Promise<z.output<typeof witnessSchema>[]> {
  const phases = new Map(
    witnessSchema.shape.phase.options.flatMap((phase) =>
      found[`witnesses_${phase}`].map((uid) => [uid, phase] as const),
    ),
  );
  if (phases.size === 0) return [];
  const where = new Conditions()
    .equal({ probe_cc: found.probe_cc, target: found.targets.slice(0, MAX_TARGETS) })
    .withUids([...phases.keys()]);
  const rows = await db.query<Omit<z.output<typeof witnessSchema>, 'phase'>>(
    sql('api/witnesses', { where: String(where) }),
    where.params,
  );
  return rows.map((row) => ({ phase: phases.get(row.measurement_uid) ?? 'during', ...row }));
}

/** For each kind of fault, the column that separates the failing measurements from the working ones. */
const SUSPECTS: Readonly<Record<string, string>> = { probe_defect: 'software_version', resolver_fault: 'resolver_asn' };

const suspectSchema = z.object({ name: string, n_measurements: z.int(), n_blocked: z.int() });

async function suspectsOf(db: Database, found: Event): Promise<z.output<typeof suspectSchema>[]> {
  const column = SUSPECTS[found.kind];
  if (!column) return [];
  const where = (await filterByBlocks(db, new Conditions(), found, 'during')).counted();
  return db.query(sql('api/suspects', { column, where: String(where) }), {
    ...where.params,
    interference: INTERFERENCE,
  });
}

/** A network that is shut down sends nothing, so its name is looked up this far before the onset. */
const NAMED_BEFORE = 7 * DAY;

function networksOf(db: Database, found: Event): Promise<{ probe_asn: number; name: string }[]> {
  const onset = fromIso(found.started_at);
  const where = filterByEvent(
    new Conditions().equal({ probe_cc: found.probe_cc, probe_asn: found.asns }),
    found,
  ).during({
    from: Math.max(0, onset - NAMED_BEFORE),
    to: fromIso(found.last_detected_at),
  });
  return db.query(sql('api/network_names', { where: String(where) }), where.params);
}

export const evidence = defineRoute({
  path: '/api/v1/events/{event_id}/evidence',
  summary: "An event's witness measurements, changepoints and alerts. Its timeline is /api/v1/series with event_id",
  input: z.object({ event_id: text }),
  reply: z.object({
    witnesses: z.array(witnessSchema),
    changepoints: z.array(
      z.object({
        domain: string,
        probe_asn: z.int(),
        block_type: string,
        change_dir: z.int().nullable(),
        changed_at: time,
        ts: time,
        witness: string,
      }),
    ),
    alerts: z.array(alertSchema),
    networks: z.array(z.object({ probe_asn: z.int(), name: string })),
    suspects: z
      .array(suspectSchema)
      .describe("Its blocks' measurements by release in a probe_defect, and by resolver in a resolver_fault"),
  }),
  async run({ event_id }, { db }) {
    const found = await requireEvent(db, event_id);
    const [witnesses, changes, alerts, networks, suspects] = await Promise.all([
      witnessesOf(db, found),
      changepointsOfEvent(db, found),
      alertsOfEvent(db, found),
      networksOf(db, found),
      suspectsOf(db, found),
    ]);
    return {
      witnesses,
      networks,
      suspects,
      changepoints: changes.map(({ domain, probe_asn, block_type, change_dir, changed_at, ts, witness }) => ({
        domain,
        probe_asn,
        block_type,
        change_dir,
        changed_at,
        ts,
        witness,
      })),
      alerts: alerts.map(publicAlert),
    };
  },
});
