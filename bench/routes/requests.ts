import { GROUPINGS } from '../../functions/api/findings.js';
import { type Database, queryOne } from '../../functions/platform/database/database.js';
import { DAY, toIso } from '../../functions/platform/time.js';
import { END } from '../judged-rows.js';
import { START } from './database.js';

/** What one round of requests asks about. */
export interface Subject {
  readonly cc: string;
  readonly asn: string;
  readonly site: string;
  readonly event_id: string;
  readonly event_cc: string;
  readonly incident: string;
  readonly uid: string;
}

/** The busiest countries, networks and sites and the events with the most targets, since those cost the most. */
export async function subjectsOf(db: Database, count: number): Promise<Subject[]> {
  const lastDay = `analysis_web_measurement WHERE measurement_start_time >= ${END - DAY} AND domain != ''`;
  const largest = (column: string, rows: string, size = 'count()'): string =>
    `(SELECT groupArray(name) FROM (SELECT toString(${column}) AS name FROM ${rows} GROUP BY name ORDER BY ${size} DESC, name LIMIT ${count}))`;
  const found = await queryOne<Record<Exclude<keyof Subject, 'event_cc'>, string[]>>(
    db,
    `SELECT ${largest('probe_cc', lastDay)} AS cc, ${largest('probe_asn', lastDay)} AS asn, ${largest('target', lastDay)} AS site,
       ${largest('event_id', 'folded_events', 'max(length(targets))')} AS event_id, ${largest('event_id', 'event_marks')} AS incident,
       ${largest('measurement_uid', lastDay)} AS uid`,
  );
  return found.cc.map((cc, at) => {
    const nth = (names: string[]): string => names[at % names.length] ?? '';
    const [asn, site, event_id] = [nth(found.asn), nth(found.site), nth(found.event_id)];
    return {
      cc,
      asn,
      site,
      event_id,
      event_cc: event_id.slice(0, 2),
      incident: nth(found.incident),
      uid: nth(found.uid),
    };
  });
}

const lastDays = (days: number): string => `since=${toIso(END - days * DAY)}&until=${toIso(END)}`;
const [MONTH, WEEK] = [lastDays(30), lastDays(7)];

/** The requests that the pages, OONI Explorer and scripts make, by a name that starts with the route. */
export function requestsOf({ cc, asn, site, event_id, event_cc, incident, uid }: Subject): Record<string, string> {
  const chart = (by: string, filter: string): string => `series?${filter}&${MONTH}&by=${by}&top=30&witness=false`;
  const list = (filter: string): string => `analysis?${filter}&count=true&limit=50`;
  const findings = `countries/${cc}/findings?${MONTH}&limit=20`;
  const cells = `cells?probe_cc=${cc}&${MONTH}&witness=false`;
  const byDay = 'axis_x=measurement_start_day';
  const ofVersion1 = {
    events: 'events?kind=blocking&kind=shutdown&kind=standing&limit=30',
    'events of a country': `events?probe_cc=${cc}&kind=all&${MONTH}&narrow=true&limit=8`,
    'events/{id}': `events/${event_id}`,
    'events/{id}/evidence': `events/${event_id}/evidence`,
    'blocks of an event': `blocks?event_id=${event_id}&limit=2000`,
    'series of an event, by network': chart('probe_asn', `event_id=${event_id}&probe_cc=${event_cc}`),
    'series of an event, by country': chart('probe_cc', `event_id=${event_id}`),
    'series of a country, by target': chart('target', `probe_cc=${cc}`),
    'series of a network, by target': chart('target', `probe_asn=${asn}`),
    'series of a site, by country': chart('probe_cc', `site=${site}`),
    'series of a site, by target': chart('target', `site=${site}`),
    'analysis, the newest': list(MONTH),
    'analysis of an event': list(`event_id=${event_id}&phase=during`),
    'analysis of a country': list(`probe_cc=${cc}&${MONTH}`),
    'analysis of a site': list(`site=${site}&${MONTH}`),
    'analysis of a cell': list(`probe_cc=${cc}&target=${site}&${lastDays(1)}`),
    'measurements/{uid}/explanation': `measurements/${uid}/explanation`,
    countries: 'countries',
    'extent of a country': `extent?probe_cc=${cc}`,
    'extent of a network': `extent?probe_asn=${asn}`,
    'extent of a site': `extent?site=${site}`,
    sites: `sites?q=${site.slice(0, 6)}`,
    why: `why?probe_cc=${cc}&site=${site}&at=${toIso(END - 1)}`,
    ...Object.fromEntries(GROUPINGS.map((by) => [`findings by ${by}`, `${findings}&group_by=${by}`])),
    'findings in one category': `${findings}&group_by=site&category=NEWS`,
    blocked: `countries/${cc}/blocked?${MONTH}&limit=20`,
    report: `countries/${cc}/report?${MONTH}`,
    'cells of a category, by day': `${cells}&category=NEWS&group_by=probe_cc&time_grain=day`,
    'cells by category': `${cells}&group_by=category&time_grain=all`,
    'cells by mechanism': `${cells}&group_by=mechanism&time_grain=all`,
    'cells of a network': `cells?probe_asn=${asn}&${MONTH}&witness=false&group_by=probe_cc&time_grain=all`,
    'feed.atom of all': 'feed.atom',
    'feed.atom of a country': `feed.atom?probe_cc=${cc}&kind=blocking&kind=standing`,
    'feed.atom of a site': `feed.atom?target=${site}&kind=blocking&kind=standing`,
    'candidates of a country': `candidates?probe_cc=${cc}`,
    'candidates of all': 'candidates',
    middleboxes: `middleboxes?${MONTH}`,
    'detector/changepoints': `detector/changepoints?probe_cc=${cc}&${MONTH}`,
    ...{ exclusions: 'exclusions', rules: 'rules', 'status/health': 'status/health' },
    ...Object.fromEntries(['status', 'status/hours', 'status/rejects'].map((name) => [name, `${name}?${WEEK}`])),
    'observations, the newest': `observations?${WEEK}`,
    'observations of a measurement': `observations?measurement_uid=${uid}`,
    'aggregation/analysis of a site in a country': `aggregation/analysis?probe_cc=${cc}&domain=${site}&${MONTH}`,
    'aggregation/observations of a site in a country': `aggregation/observations?probe_cc=${cc}&hostname=${site}&${WEEK}`,
    'aggregation/observations/ctrl': `aggregation/observations/ctrl?hostname=${site}`,
    'aggregation by day and country': `aggregation?${MONTH}&${byDay}&axis_y=probe_cc`,
    'aggregation of a country, by domain': `aggregation?${MONTH}&probe_cc=${cc}&axis_x=domain`,
    'aggregation of a domain, by day': `aggregation?${MONTH}&domain=${site}&${byDay}`,
    'aggregation of a network, for twelve years': `aggregation?probe_asn=${asn}&${byDay}&since=${toIso(START)}`,
    'measurements, the newest': `measurements?${MONTH}`,
    'measurements of a country': `measurements?${MONTH}&probe_cc=${cc}&anomaly=true`,
    'measurements of a domain': `measurements?${MONTH}&domain=${site}`,
    measurement_meta: `measurement_meta?measurement_uid=${uid}`,
    'incidents/search': 'incidents/search',
    'incidents/show': `incidents/show/${incident}`,
  };
  const ofExplorer = [
    ...['global_overview', 'global_overview_by_month', 'countries', 'networks', 'domains'],
    ...[`country_overview?probe_cc=${cc}`, `asnmeta?asn=${asn}`, `domain_metadata?domain=www.${site}`],
  ];
  return Object.fromEntries([
    ...Object.entries(ofVersion1).map(([name, path]) => [name, `/api/v1/${path}`]),
    ...ofExplorer.map((path) => [`_/${path.split('?')[0]}`, `/api/_/${path}`]),
  ]);
}
