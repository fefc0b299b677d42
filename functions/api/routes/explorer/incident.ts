// An event in the shape of what OONI Explorer calls an incident, and shows as a finding.
import { z } from 'zod';
import { categoryName } from '../../../../rules/categories.js';
import { setOf } from '../../../platform/collections.js';
import { DAY, fromIso, toIso } from '../../../platform/time.js';
import type { Event } from '../../../queries/events.js';
import { describeMarks } from '../../../queries/claims/changes.js';
import { describeEvent, describeEvidence, titleOf } from '../../../queries/claims/event.js';
import { href } from '../../../queries/links.js';
import { fields, strings, time } from '../../fields.js';

/** Explorer's themes, each with the categories of the test lists that belong to it. */
const THEMES = { social_media: ['GRP', 'COMT', 'MMED'], news_media: ['NEWS'], circumvention: ['ANON'] };

const MAX_CHARTS = 3;
const CHART_MARGIN = 7 * DAY;
const LONGEST_SLUG = 60;
/**
 * Separates a slug's words from the event's id. Lookups use only the id, so a slug still works after the title changes.
 */
export const SLUG_SEPARATOR = '--';

export const incidentSchema = z.object({
  ...fields(z.string(), 'id slug title short_description reported_by event_type'),
  text: z.string().describe('Markdown'),
  start_time: time,
  end_time: time.nullable().describe('Of one that has not ended and is no longer measured, when it was last seen'),
  create_time: time.describe('When it was detected'),
  update_time: time,
  published: z.literal(true),
  ASNs: z.array(z.int()),
  ...fields(strings, 'CCs domains tags themes test_names links'),
});

/** Escapes untrusted text, such as hostnames. Explorer renders Markdown, including any HTML and bare URLs in it. */
const escaped = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]#|~]|:(?=\/\/)/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');

const pathPart = (text: string): string => encodeURIComponent(text).replaceAll('(', '%28').replaceAll(')', '%29');

/** An app's target is like `signal/chat`. */
const testOf = (target: string): string => /^(\w+)\//.exec(target)?.[1] ?? 'web_connectivity';

/** Explorer draws each of these tags as a chart, from the query of its link. */
function chartsOf({ probe_cc, targets, started_at, ended_at, last_measured_at }: Event): string[] {
  const [since, until] = [fromIso(started_at) - CHART_MARGIN, fromIso(ended_at ?? last_measured_at) + CHART_MARGIN].map(
    (seconds) => toIso(seconds).slice(0, 10),
  );
  const links = targets.map((target) => {
    const test_name = testOf(target);
    const domain = test_name === 'web_connectivity' ? target : undefined;
    return href('https://explorer.ooni.org/chart/mat', {
      probe_cc,
      test_name,
      domain,
      since,
      until,
      axis_x: 'measurement_start_day',
      time_grain: 'day',
    });
  });
  return setOf(links)
    .slice(0, MAX_CHARTS)
    .map((link) => `<MAT link="${link}" />`);
}

function textOf(event: Event, page: string): string {
  const witnesses = (['before', 'during', 'after'] as const).flatMap((phase) =>
    event[`witnesses_${phase}`].slice(0, 1).map((uid) => `[${phase}](/m/${pathPart(uid)})`),
  );
  const note = event.mark_note && `Its reviewer noted: ${event.mark_note}`;
  return [
    ...[describeEvent(event), describeEvidence(event), describeMarks(event), note].map(escaped),
    ...chartsOf(event),
    witnesses.length > 0 && `Example measurements: ${witnesses.join(', ')}.`,
    `[All its sites, networks and measurements](${page})`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** `site` is the dashboard's base URL. */
export function incidentOf(event: Event, site: string): z.output<typeof incidentSchema> {
  const { event_id, targets, categories } = event;
  const title = titleOf(event);
  const words =
    title
      .toLowerCase()
      .slice(0, LONGEST_SLUG)
      .match(/[a-z\d]+/g) ?? [];
  const page = `${site}/events/${pathPart(event_id)}`;
  return {
    id: event_id,
    slug: words.join('-') + SLUG_SEPARATOR + event_id,
    title,
    short_description: describeEvent(event),
    text: textOf(event, page),
    reported_by: 'oonipipe',
    event_type: 'incident',
    published: true,
    start_time: event.started_at,
    end_time: event.is_unmeasured ? event.last_blocked_at : event.ended_at,
    create_time: event.detected_at,
    update_time: event.end_detected_at ?? event.last_detected_at,
    CCs: [event.probe_cc],
    ASNs: event.asns.filter((asn) => asn !== 0),
    domains: targets.filter((target) => testOf(target) === 'web_connectivity'),
    test_names: setOf(targets.map(testOf)),
    tags: [event.kind === 'shutdown' ? 'Shutdown' : 'Censorship', ...categories.map(categoryName)],
    themes: Object.entries(THEMES).flatMap(([theme, codes]) =>
      codes.some((code) => categories.includes(code)) ? theme : [],
    ),
    links: [page],
  };
}
