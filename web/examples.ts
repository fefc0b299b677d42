import { get, type Query } from './api.js';
import { bounds, DAY, latestSpan, wholeDays } from './period.js';

/** A value for each parameter that an example may need, by its name. */
export type Samples = Query;

const MADE_UP = {
  probe_cc: 'UG',
  event_id: 'EVENT_ID',
  measurement_uid: 'UID',
  incident_id: 'EVENT_ID',
  hostname: 'twitter.com',
  domain: 'twitter.com',
  site: 'twitter.com',
  asn: 8048,
  limit: 5,
};

/** Takes values from the latest event and from a measurement of that time, so that every example returns data. */
export async function loadSamples(): Promise<Samples> {
  try {
    const [event] = (await get('events', { limit: 1 })).results;
    const time = event ? Date.parse(event.detected_at) : (await latestSpan())?.to;
    if (time === undefined) return MADE_UP;
    const range = bounds(wholeDays({ from: time - DAY, to: time }));
    const [row] = (await get('analysis', { probe_cc: event?.probe_cc, ...range, limit: 1 })).results;
    const measured = row && {
      probe_cc: row.probe_cc,
      measurement_uid: row.measurement_uid,
      hostname: row.domain || row.target,
      site: row.target,
      asn: row.probe_asn,
    };
    const [incident] = (await get('incidents/search')).incidents;
    return { ...MADE_UP, ...range, ...measured, incident_id: incident?.id, ...(event && { event_id: event.event_id }) };
  } catch {
    // The API's documentation should still load while the database is down.
    return MADE_UP;
  }
}

/**
 * The values for a route's example: its required parameters, and a country, range and limit if it takes them. A route
 * without a range gets a measurement's uid. Returns undefined if a required parameter has no sample.
 */
export function exampleOf(
  parameters: readonly { name: string; required: boolean }[],
  samples: Samples,
): Query | undefined {
  if (parameters.some(({ name, required }) => required && samples[name] === undefined)) return undefined;
  const hasRange = parameters.some(({ name }) => name === 'since');
  const helpful = ['probe_cc', 'since', 'until', 'limit', ...(hasRange ? [] : ['measurement_uid'])];
  const used = parameters.filter(({ name, required }) => required || helpful.includes(name));
  return Object.fromEntries(used.map(({ name }) => [name, samples[name]]));
}
