import { CATEGORY_WORDS } from '../../../rules/categories.js';
import { kindOfEvent } from '../../../rules/event-kinds.js';
import { describeReview } from '../../../rules/marks.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { DAY, fromIso, type Seconds, startOfDay, stepsOf } from '../../platform/time.js';
import { describeCause } from '../../queries/claims/cause.js';
import {
  describeCourse,
  describeEvidence,
  describeRelated,
  describeWhat,
  startOfMost,
  titleOf,
} from '../../queries/claims/event.js';
import { counted, dateSpan, number, placeName, sentences, shortList, siteName } from '../../queries/claims/format.js';
import { excludedName } from '../../queries/words.js';
import type { Content } from './content.js';
import type { Story, ReportedEvent } from './stories.js';

// These functions return plain text. The sentences about a single event come from `queries/claims`.

const sitesOrApps = (count: number): string => counted(count, 'site or app', 'sites and apps');

const summaryOf = (event: ReportedEvent): string => sentences(describeWhat(event), describeCause(event));

/** Says what was tested and, if no block is established, what can be concluded. */
export function coverageOf({ total, by, probe_cc }: Content): string {
  const place = placeName(probe_cc);
  if (!total || total.n_measurements === 0)
    return `Nothing was measured in ${place} in this period. That says nothing about censorship.`;
  const networks = by.network.filter(({ n_measurements }) => n_measurements > 0).length;
  const few = total.n_sites <= 3 && by.site.filter(({ n_measurements }) => n_measurements > 0).map(({ name }) => name);
  const tested = `Volunteers tested ${few ? shortList(few) : sitesOrApps(total.n_sites)} on ${counted(networks, 'network')} in ${place}.`;
  if (total.n_blocks > 0) return tested;
  return sentences(
    tested,
    'Their measurements establish no block, which takes repeated failures seen by several observers.',
    total.n_accused > 0 &&
      `Still, ${number(total.n_accused)} of ${counted(total.n_measurements, 'check')}, on ${sitesOrApps(total.n_sites_accused)}, showed signs of interference. These are leads, and are listed below.`,
  );
}

/** The opening paragraph: the most severe story and its cause. */
export function leadOf(content: Content): string {
  const [first, ...others] = content.stories;
  if (!first) return coverageOf(content);
  const further = `The report has ${counted(others.length, 'further finding')}.`;
  return sentences(summaryOf(first.event), others.length > 0 && further);
}

export function headlineOf({ event }: Story): string {
  const { ended_at, last_blocked_at, is_unmeasured, kind } = event;
  const most = startOfMost(event);
  const started_at = most ?? event.started_at;
  const when =
    ended_at === null && !is_unmeasured
      ? `since ${kind === 'standing' ? 'at least ' : ''}${dateSpan(started_at, started_at)}`
      : dateSpan(started_at, ended_at === null ? last_blocked_at : fromIso(ended_at) - 1);
  return `${titleOf(event)}, ${most ? 'most of them ' : ''}${when}`;
}

/**
 * A paragraph for each event of a story, with what happened and the evidence. It omits what the opening paragraph has
 * said.
 */
export function paragraphsOf({ stories }: Content, story: Story): string[] {
  const events = [story.event, ...story.stages];
  const isInStory = ({ event_id }: { readonly event_id: string }): boolean =>
    events.some((each) => each.event_id === event_id);
  return events.map((event) =>
    sentences(
      event !== story.event && (event.started_at < story.event.started_at ? 'Earlier,' : 'In a further stage,'),
      event !== stories[0]?.event && summaryOf(event),
      describeCourse(event),
      describeEvidence(event),
      describeRelated({ ...event, related: event.related.filter((each) => !isInStory(each)) }),
      describeReview(event),
    ),
  );
}

/** Runs of days, like `3 to 5 March 2026`. */
function runsOf(days: readonly Seconds[]): string[] {
  const runs = groupBy(days.entries(), ([index, day]) => day - index * DAY);
  return [...runs.values()].map((run) => dateSpan(run[0][1], (run.at(-1) ?? run[0])[1]));
}

/** What the data covers, what it does not, and what was left out. */
export function limitsOf(content: Content): string[] {
  const { total, range, cells, by, explained, exclusions, n_distinct, n_false, n_set_aside, n_undetected_days } =
    content;
  const measured = new Set(cells.map(({ ts }) => startOfDay(fromIso(ts ?? ''))));
  const days = stepsOf(range, DAY);
  const silent = days.filter((day) => !measured.has(day));
  const untested = Object.entries(CATEGORY_WORDS).filter(([code]) => !by.category.some(({ key }) => key === code));
  const causes = [...groupBy(explained, ({ kind }) => kindOfEvent(kind).label)].map(
    ([title, own]) => `${title.toLowerCase()} (${shortList(setOf(own.map(({ site }) => siteName(site))))})`,
  );
  const incidents = setOf(explained.map(({ event_id }) => event_id)).length;
  const reasons = setOf(exclusions.map((each) => `${excludedName(each)} (${each.reason})`));
  return [
    total &&
      `This report rests on ${counted(n_distinct, 'measurement')}, which gave ${counted(total.n_measurements, 'check')}. Of those, ${number(total.n_ok)} worked, ${number(total.n_accused)} showed signs of interference, ${number(total.n_down)} found the site itself down, and ${number(total.n_inconclusive)} were inconclusive.`,
    silent.length === 0
      ? 'There are measurements from every day of the period.'
      : `There are no measurements from ${number(silent.length)} of its ${counted(days.length, 'day')}: ${shortList(runsOf(silent), 8)}.`,
    'Volunteers choose when, where and what to test. Nothing is known of a site or network that nobody tested, and shares of checks are not shares of people.',
    total &&
      by.network.every(({ name }) => !name.includes(' ')) &&
      'The names of networks are not in the data, so they are given by number.',
    content.test_lists === '' && 'No test lists were loaded, so websites have no category.',
    untested.length > 0 &&
      untested.length < Object.keys(CATEGORY_WORDS).length &&
      (untested.length > Object.keys(CATEGORY_WORDS).length / 2
        ? `Nothing is known to have been tested in ${untested.length} of the ${Object.keys(CATEGORY_WORDS).length} categories of the test lists.`
        : `No site was tested in these categories: ${untested.map(([, name]) => name).join('; ')}.`),
    incidents > 0 &&
      `${counted(incidents, 'incident')} looked like blocking but had another likely cause, and ${incidents === 1 ? 'is' : 'are'} not reported as such: ${causes.join('; ')}. Such failures are still among the signs of interference.`,
    n_false > 0 &&
      `${counted(n_false, 'block')} that a reviewer marked false ${n_false === 1 ? 'is' : 'are'} left out of the findings and of blocks.csv.`,
    n_set_aside > 0 &&
      `No figure here includes the ${counted(n_set_aside, 'check')} set aside as bad data, by an operator or for a flood or a wrong clock.${reasons.length > 0 ? ` Exclusions in force for this period: ${reasons.join('; ')}.` : ''}`,
    n_undetected_days > 0 &&
      `The analysis of ${counted(n_undetected_days, 'day')} was not up to date when this report was made, so its findings may change.`,
  ].filter((line) => typeof line === 'string');
}
