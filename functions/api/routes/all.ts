import type { Route } from '../route.js';
import { analysisCounts } from './analysis-counts.js';
import { blocks } from './blocks.js';
import { candidates } from './candidates.js';
import { cells } from './cells.js';
import { changepoints } from './changepoints.js';
import { event, events } from './events.js';
import { evidence } from './evidence.js';
import { exclusions } from './exclusions.js';
import { incident, incidents } from './explorer/incidents.js';
import { domainMetadata, owner } from './explorer/names.js';
import {
  countryCounts,
  countryOverview,
  domains,
  globalOverview,
  networks,
  overviewByMonth,
} from './explorer/totals.js';
import { aggregation } from './fastpath/aggregation.js';
import { measurements } from './fastpath/list.js';
import { measurementMeta, rawMeasurement } from './fastpath/one.js';
import { blockedNow, findings } from './findings.js';
import { explanation, rules } from './judgments.js';
import { analysis, observations } from './lists.js';
import { middleboxes } from './middleboxes.js';
import { controlCounts, observationCounts } from './observation-counts.js';
import { health, hours, status } from './operations.js';
import { countries, extent, sites } from './places.js';
import { rejects } from './rejects.js';
import { series } from './series.js';
import { why } from './why.js';

/** The routes of OONI's v5 API, with its parameters and reply shapes. */
const OONI_ROUTES = [observations, analysis, observationCounts, controlCounts, analysisCounts, changepoints];

/** Its older routes, which it serves from the table `fastpath`. */
const FASTPATH_ROUTES = [measurements, measurementMeta, rawMeasurement, aggregation];

/** The further routes without which OONI Explorer does not run. */
const EXPLORER_ROUTES = [
  globalOverview,
  overviewByMonth,
  countryCounts,
  countryOverview,
  networks,
  domains,
  owner,
  domainMetadata,
  incidents,
  incident,
];

export const ROUTES: readonly Route[] = [
  events,
  event,
  evidence,
  blocks,
  cells,
  series,
  explanation,
  why,
  middleboxes,
  rules,
  countries,
  blockedNow,
  findings,
  candidates,
  sites,
  extent,
  status,
  hours,
  rejects,
  health,
  exclusions,
  ...OONI_ROUTES,
  ...FASTPATH_ROUTES,
  ...EXPLORER_ROUTES,
];
