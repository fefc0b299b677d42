import { DETECTION } from '../../rules/detection.js';
import { sql } from '../platform/assets.js';
import { setOf } from '../platform/collections.js';
import { queryColumn } from '../platform/database/database.js';
import type { Services } from '../platform/services.js';
import { DAY, fromIso, HOUR } from '../platform/time.js';
import { type Block, listBlocks } from '../queries/blocks.js';
import { type Announcement, isSettled } from '../queries/events-announced.js';
import { CHANGES, describeMarks } from '../queries/claims/changes.js';
import type { Event } from '../queries/events-parts.js';
import { isSureEnough, type Watch } from './watches.js';

/** A block's onset and end are detected network by network over some hours. Changes within this gap make one revision. */
const REVISION_GAP = 6 * HOUR;
/** For this long after detection, a destination that watches one service gets no revision for each further network. */
const DISCOVERY_SPAN = DAY;
/** A recurring block is announced as ended only after it has been absent for longer than a weekend. */
const QUIET = 84 * HOUR;

export interface Change {
  readonly entry: 'announced' | 'revised' | 'ended' | 'retracted' | 'corrected';
  readonly event: Event;
  readonly detail?: string;
  readonly earlier?: Announcement;
  /** The change is logged to keep the record complete, but is too old to send. */
  readonly isSilent?: boolean;
}

export interface Moment {
  readonly services: Services;
  readonly watch: Watch;
  /** Whether a change that was declared at this time, plus any wait, is recent enough to send. */
  isNews(time: string | null, wait?: number): boolean;
  /** Whether a reviewer's mark is recent enough to send. */
  isFreshMark(time?: string | null): boolean;
}

/** Describes what reviewers have marked or unmarked as false since the last alert. Empty if nothing. */
function correctionOf({ marks }: Announcement, event: Event): string {
  if (event.mark === 'false') return marks.mark === 'false' ? '' : describeMarks(event);
  if (marks.mark === 'false') return `${CHANGES.uncorrected} ${describeMarks(event)}`.trim();
  const [before = [], now = []] = [marks.corrections, event.corrections];
  const added = now.filter(({ block }) => !before.some((each) => each.block === block));
  // A false block that late data has removed is not restored.
  const restored = before.filter(
    ({ block }) =>
      !now.some((each) => each.block === block) &&
      (event.kind === 'shutdown' || event.targets.some((target) => block.includes(target))) &&
      event.asns.some((asn) => block.endsWith(` AS${asn}`)),
  );
  return [describeMarks({ ...event, corrections: added }), CHANGES.restored(restored.map(({ block }) => block))]
    .join(' ')
    .trim();
}

/** The blocks of an event that a watch covers, without those marked false. */
async function blocksOf({ services, watch }: Moment, { probe_cc, event_id }: Event): Promise<Block[]> {
  const { categories, targets } = watch;
  const all = await listBlocks(services.db, { categories, targets, countries: [probe_cc], event_ids: [event_id] });
  return all.filter(({ mark }) => mark !== 'false');
}

/** Each alert records the layers by network, so that the next can tell a new method from a newly affected network. */
export async function networkLayersOf(moment: Moment, event: Event, blocks?: readonly Block[]): Promise<string[]> {
  const ids = (blocks ?? (await blocksOf(moment, event))).map(({ block_id }) => block_id);
  return queryColumn(moment.services.db, sql('alerts/network_layers'), { probe_cc: event.probe_cc, ids });
}

/** The layers that are new on a network that was already blocking. Each interval of a recurring block may use another one. */
function addedMethods({ network_layers: known }: Announcement, event: Event, now: readonly string[]): string[] {
  const networks = new Set(known.map((name) => name.split(' ')[0]));
  const added = now.filter((name) => event.n_intervals <= 1 && !known.includes(name)).map((name) => name.split(' '));
  return setOf(added.flatMap(([asn, layer = '']) => (networks.has(asn) ? layer : [])));
}

/** Describes how an event has grown since all earlier alerts. Empty if the growth is too small to report. */
function growthOf({ watch }: Moment, earlier: Announcement, event: Event, layers: readonly string[]): string[] {
  const { history } = earlier;
  const sites = event.sites.filter(
    (site) => !event.inferred_sites.includes(site) && !history.some((told) => told.sites.includes(site)),
  );
  const networks = Math.max(...history.map(({ asns }) => asns.length));
  const hasSpread =
    event.asns.length >= 2 * networks || (event.is_national && !history.some((told) => told.is_national));
  const methods = addedMethods(earlier, event, layers);
  const isStillDiscovering =
    watch.targets.length > 0 && fromIso(event.last_detected_at) - fromIso(event.detected_at) <= DISCOVERY_SPAN;
  return [
    CHANGES.methods(methods),
    isStillDiscovering ? '' : CHANGES.sites(sites),
    hasSpread && !isStillDiscovering ? CHANGES.networks(event.asns.length) : '',
  ];
}

/** The sites that were unblocked while the others stayed blocked for some more hours. */
function liftingOf({ isNews }: Moment, freed: readonly string[], event: Event, blocks: readonly Block[]): string {
  const sites = freed.filter((site) => {
    const ended = blocks.filter((block) => block.site === site && block.ended_at !== null);
    return (
      ended.some(({ end_detected_at }) => isNews(end_detected_at)) &&
      ended.every(({ ended_at }) => fromIso(ended_at ?? '') + REVISION_GAP <= fromIso(event.last_blocked_at))
    );
  });
  return CHANGES.lifted(sites);
}

/** The changes of an ongoing event that justify a revision. */
async function revisionOf(moment: Moment, earlier: Announcement, event: Event): Promise<string> {
  const { services, isNews } = moment;
  if (event.status !== 'ongoing' || services.now() - earlier.toldAt < REVISION_GAP) return '';
  // The sites of a newly seen blocklist are discovered over weeks, as they are measured, so it is announced only once.
  const hasGrown = isNews(event.last_detected_at) && (event.kind !== 'standing' || moment.watch.standing);
  // The sites of a block that recurs come and go.
  const freed = event.freed_sites.filter(
    (site) => event.n_intervals <= 1 && !earlier.history.some((told) => told.freed_sites.includes(site)),
  );
  if (!hasGrown && !(freed.length > 0 && isNews(event.last_blocked_at))) return '';
  const blocks = await blocksOf(moment, event);
  const growth = hasGrown ? growthOf(moment, earlier, event, await networkLayersOf(moment, event, blocks)) : [];
  return [...growth, liftingOf(moment, freed, event, blocks)].filter(Boolean).join(' ');
}

/** The next alert on something that was announced, if it has changed enough. */
export async function followUp(moment: Moment, earlier: Announcement, event: Event): Promise<Change | undefined> {
  const { services, watch, isNews } = moment;
  const { told } = earlier;
  const revised = (detail: string, isSilent = false): Change => ({
    entry: 'revised',
    event,
    earlier,
    detail,
    isSilent,
  });
  // If the detector's version has changed, losing an event says nothing about the block itself, so nobody is alerted.
  const isSilent = earlier.method !== DETECTION.version;
  if (event.status === 'retracted') {
    if (told.status === 'retracted' || earlier.marks.mark === 'false') return undefined;
    return { entry: 'retracted', event, earlier, isSilent };
  }
  const [wasConfirmed, isConfirmed] = [earlier.marks.mark === 'confirmed', event.mark === 'confirmed'];
  if (event.mark !== 'false') {
    if (wasConfirmed && !isConfirmed && (watch.reviewed || event.kind === 'suspected'))
      return { entry: 'corrected', event, earlier, detail: CHANGES.unconfirmed };
    if (!isSureEnough(watch, event)) return undefined;
  }
  const correction = correctionOf(earlier, event);
  if (correction) return { entry: 'corrected', event, earlier, detail: correction };
  if (event.mark === 'false') return undefined;
  if (told.status === 'retracted') return revised(CHANGES.supported, isSilent);
  if (isConfirmed && !wasConfirmed && (watch.reviewed || told.kind === 'suspected')) return revised(CHANGES.confirmed);
  if (told.kind === 'suspected' && event.kind !== 'suspected') return revised(CHANGES.borneOut);
  const wasCalledRecurring = earlier.history.some(({ n_intervals }) => n_intervals > 1);
  const hasReturned = told.status === 'ended' && event.last_detected_at > (told.end_detected_at ?? '');
  // These states, and that of a standing block below, occur temporarily while history is being rebuilt.
  if (told.status === 'ended' && (event.status === 'ongoing' || (hasReturned && !wasCalledRecurring))) {
    if (!(await isSettled(services.db, earlier))) return undefined;
    const isOld = !isNews(told.end_detected_at) && !isNews(event.last_detected_at);
    if (event.n_intervals <= 1) return revised(CHANGES.resumed, isOld);
    return revised(CHANGES.recurring, isOld);
  }
  if (event.status === 'ended' && (told.status === 'ongoing' || hasReturned)) {
    const wait = event.n_intervals > 1 ? QUIET : 0;
    if (wait > 0 && services.now() < fromIso(event.ended_at ?? '') + wait) return undefined;
    return { entry: 'ended', event, earlier, isSilent: !isNews(event.end_detected_at, wait) };
  }
  if (told.kind === 'blocking' && event.kind === 'standing') {
    return (await isSettled(services.db, earlier)) ? revised(CHANGES.older, isSilent) : undefined;
  }
  const revision = await revisionOf(moment, earlier, event);
  return revision ? revised(revision) : undefined;
}
