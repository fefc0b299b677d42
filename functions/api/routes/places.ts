import { z } from 'zod';
import { CENSORSHIP_KINDS, isGoingOn } from '../../../rules/event-kinds.js';
import { serviceOf } from '../../../rules/services.js';
import { siteOf } from '../../../rules/targets.js';
import { sql } from '../../platform/assets.js';
import { hostnameIfUrl } from '../../platform/config-schema.js';
import { fromIso, type Seconds, toIso } from '../../platform/time.js';
import { listBlocks } from '../../queries/blocks.js';
import { listEvents } from '../../queries/events.js';
import { cellSchema, readCells } from '../cells.js';
import { Conditions } from '../conditions.js';
import { resultsOf, strings, time } from '../fields.js';
import { latestDays } from '../latest-days.js';
import { country, hostname } from '../parameters.js';
import { defineRoute } from '../route.js';
import { ofService } from '../site-filter.js';

const MOST_SITES = 50;
const MOST_BLOCKED_TARGETS = 1000;
const MOST_BLOCKED_CELLS = 10_000;

export const extent = defineRoute({
  path: '/api/v1/extent',
  summary: 'The days with judgments among the last 30 that end with the newest. All is null if there is none',
  input: z.object({ probe_cc: country.optional(), site: hostname.optional() }),
  reply: z.object({
    since: time.nullable(),
    until: time.nullable(),
    oldest: time.nullable().describe('The first day with judgments, however long ago'),
  }),
  isLive: true,
  async run({ probe_cc, site }, call) {
    const filtered = (): Conditions => ofService(new Conditions().equal({ probe_cc }), site);
    const days = await latestDays(call, 30, filtered());
    if (!days) return { since: null, until: null, oldest: null };
    const firstDay = async (where: Conditions): Promise<string> => {
      const [first] = await call.db.query<{ day: Seconds }>(
        sql('api/oldest_day', { where: String(where) }),
        where.params,
      );
      return toIso(first?.day ?? days.from);
    };
    const [since, oldest] = await Promise.all([firstDay(filtered().during(days)), firstDay(filtered())]);
    return { since, until: toIso(days.to), oldest };
  },
});

const countryRow = z.object({ probe_cc: z.string(), n_measurements: z.int() });

export const countries = defineRoute({
  path: '/api/v1/countries',
  summary:
    'The countries with judgments in the 30 days that end with the newest, and those with an ongoing block or shutdown',
  input: z.object({}),
  reply: resultsOf(
    countryRow.extend({ n_ongoing_events: z.int().describe('Without those marked false, or not measured for a week') }),
  ).extend({ since: time.nullable(), until: time.nullable() }),
  async run(_, call) {
    const days = await latestDays(call, 30);
    const counts = days ? await call.db.query<z.output<typeof countryRow>>(sql('api/countries'), { ...days }) : [];
    const ongoing = await listEvents(call.db, { statuses: ['ongoing'], kinds: CENSORSHIP_KINDS });
    const codes = [...new Set([...counts, ...ongoing].map(({ probe_cc }) => probe_cc))].sort();
    const results = codes.map((probe_cc) => ({
      probe_cc,
      n_measurements: counts.find((row) => row.probe_cc === probe_cc)?.n_measurements ?? 0,
      n_ongoing_events: ongoing.filter((event) => event.probe_cc === probe_cc && isGoingOn(event)).length,
    }));
    return { results, since: days ? toIso(days.from) : null, until: days ? toIso(days.to) : null };
  },
});

export const sites = defineRoute({
  path: '/api/v1/sites',
  summary:
    'Sites and apps with a measured target that contains the text, the most measured first. An app and its websites are one',
  input: z.object({ q: hostname.default('').describe('Part of a name, or a URL') }),
  reply: resultsOf(z.object({ site: z.string(), targets: strings })),
  async run({ q }, { db }) {
    const name = hostnameIfUrl(q)
      .replace(/^www\.|\.+$/g, '')
      .replace(/\s+/g, '_');
    const known = ofService(new Conditions(), name);
    const found = await db.query<{ target: string }>(sql('api/targets', { known: String(known) }), {
      ...known.params,
      name,
    });
    const bySite = new Map<string, string[]>();
    for (const { target } of found) bySite.set(serviceOf(target), [...(bySite.get(serviceOf(target)) ?? []), target]);
    return { results: [...bySite].slice(0, MOST_SITES).map(([site, targets]) => ({ site, targets })) };
  },
});

export const blockedNow = defineRoute({
  path: '/api/v1/countries/{probe_cc}/blocked',
  summary:
    "The targets of a country's ongoing blocks, each with how its networks fared since the onset, in the last two days of data",
  input: z.object({ probe_cc: country }),
  reply: resultsOf(
    z.object({
      target: z.string(),
      site: z.string(),
      categories: strings,
      event_id: z.string(),
      started_at: time,
      networks: z.array(cellSchema),
    }),
  ),
  async run({ probe_cc }, call) {
    const filter = { countries: [probe_cc], statuses: ['ongoing'], kinds: CENSORSHIP_KINDS };
    const [events, blocks] = await Promise.all([listEvents(call.db, filter), listBlocks(call.db, filter)]);
    const upheld = new Set(events.filter(({ mark }) => mark !== 'false').map(({ event_id }) => event_id));
    // The earliest block of each target comes last, and stays.
    const named = blocks.filter(({ event_id, target }) => target !== '' && upheld.has(event_id));
    const eventOf = new Map([...new Map(named.map((block) => [block.target, block]))].slice(0, MOST_BLOCKED_TARGETS));
    const days = await latestDays(call, 2, new Conditions().equal({ probe_cc }));
    if (!days || eventOf.size === 0) return { results: [] };
    const where = new Conditions().during(days).equal({ probe_cc, target: [...eventOf.keys()] });
    const onsets = Object.fromEntries([...eventOf].map(([target, { started_at }]) => [target, fromIso(started_at)]));
    const [targets, times] = [
      where.bind(Object.keys(onsets), 'Array(String)'),
      where.bind(Object.values(onsets), 'Array(UInt32)'),
    ];
    where.add(`toUInt32(measurement_start_time) >= transform(toString(target), ${targets}, ${times}, toUInt32(0))`);
    const query = {
      where,
      keys: ['target', 'probe_asn'],
      grain: 'all',
      orderBy: 'n_measurements',
      witness: false,
      limit: MOST_BLOCKED_CELLS,
      offset: 0,
    } as const;
    const cells = await readCells(call.db, query);
    const results = [...eventOf].map(([target, { event_id, started_at, categories }]) => ({
      target,
      site: siteOf(target),
      categories,
      event_id,
      started_at,
      networks: cells.filter((cell) => cell.target === target).map(({ rule_sets, snapshots, ...cell }) => cell),
    }));
    return { results };
  },
});
