import { CATEGORY_WORDS } from '../../../rules/categories.js';
import { DETECTION } from '../../../rules/detection.js';
import { kindOfEvent } from '../../../rules/event-kinds.js';
import { describeMechanism } from '../../../rules/mechanisms.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { DAY, fromIso, type Seconds, startOfDay, stepsOf } from '../../platform/time.js';
import { shortList } from '../../queries/events-sentence.js';
import { excludedName } from '../../queries/words.js';
import type { Content, Story } from './content.js';
import { counted, dateSpan, longDate, moment, networkName, number, placeName, share, siteName } from './words.js';

// All of this is plain text.

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const sitesOrApps = (count: number): string => counted(count, 'site or app', 'sites and apps');

/** The answer, in a paragraph. */
export function leadOf(content: Content): string {
  const { total, by, stories, probe_cc } = content;
  const place = placeName(probe_cc);
  const shutdowns = stories.filter(({ event }) => event.kind === 'shutdown').length;
  const silence = shutdowns > 0 && `Measurements also point to ${counted(shutdowns, 'possible shutdown')}.`;
  if (!total || total.n_measurements === 0)
    return sentences(`Nothing was measured in ${place} in this period. That says nothing about censorship.`, silence);
  const networks = by.network.filter(({ n_measurements }) => n_measurements > 0).length;
  const few =
    total.n_sites <= 3 && by.site.filter(({ n_measurements }) => n_measurements > 0).map(({ key }) => siteName(key));
  const tested = `Volunteers tested ${few ? shortList(few) : sitesOrApps(total.n_sites)} on ${counted(networks, 'network')} in ${place}.`;
  if (total.n_blocks === 0) {
    return sentences(
      tested,
      'Their measurements establish no block, which takes repeated failures seen by several observers.',
      total.n_accused > 0 &&
        `Still, ${number(total.n_accused)} of ${counted(total.n_measurements, 'check')}, on ${sitesOrApps(total.n_sites_accused)}, showed signs of interference. These are leads, and are listed below.`,
      silence,
    );
  }
  const blocked = by.site.filter(({ n_blocks }) => n_blocks > 0).map(({ key }) => siteName(key));
  const categories = by.category.filter(({ key, n_blocks }) => key !== '' && n_blocks > 0);
  return sentences(
    tested,
    `Their measurements show that ${shortList(blocked)} ${blocked.length === 1 ? 'was' : 'were'} blocked on ${counted(total.n_networks_blocked, 'network')} for some or all of the period.`,
    blocked.length > 4 &&
      categories.length > 0 &&
      `The categories with the most blocked sites were ${shortList(categories.slice(0, 3).map(({ name, n_sites_blocked }) => `${name} (${number(n_sites_blocked)})`))}.`,
    silence,
  );
}

const isThrottled = ({ event }: Story): boolean => event.mechanisms.join() === 'throttle';

function subjectsOf({ event: { inputs, sites } }: Story): readonly string[] {
  return inputs.length > 0 ? inputs : sites.map(siteName);
}

export function headlineOf(story: Story): string {
  const { kind, started_at, ended_at, n_intervals, is_unmeasured, last_blocked_at, share_during } = story.event;
  const end = ended_at === null ? last_blocked_at : fromIso(ended_at) - 1;
  const isOpen = ended_at === null && !is_unmeasured;
  const when = isOpen
    ? `since ${kind === 'standing' ? 'at least ' : ''}${longDate(started_at)}`
    : dateSpan(started_at, end);
  if (kind === 'shutdown') return `A possible shutdown, ${when}`;
  const degree = n_intervals > 1 ? 'repeatedly ' : share_during < DETECTION.events.clearCutShare ? 'partly ' : '';
  return `${shortList(subjectsOf(story))} ${degree}${isThrottled(story) ? 'slowed' : 'blocked'}${isOpen ? '' : ','} ${when}`;
}

function courseOf(content: Content, { event, blocks }: Story): string {
  // A network is named as the first only if no other began in the same hour.
  const [first = 0, ...tied] = new Set(
    blocks.filter((block) => block.started_at === event.started_at).map(({ probe_asn }) => probe_asn),
  );
  const where =
    event.asns.length > 1 && first > 0 && tied.length === 0 ? `, first on ${networkName(content, first)}` : '';
  const { kind, started_at, ended_at, n_intervals, is_unmeasured, last_blocked_at, last_measured_at } = event;
  return sentences(
    kind === 'standing'
      ? `It was already in place when first measured, on ${longDate(started_at)}; when it began is not known.`
      : `It began at about ${moment(started_at)}${where}.`,
    n_intervals > 1 && `It came and went, with up to ${n_intervals} separate spells on one network.`,
    ended_at !== null && `It ended at about ${moment(ended_at)}.`,
    ended_at === null && `It was last seen at ${moment(last_blocked_at)}, and no end has been seen.`,
    is_unmeasured &&
      `Nobody has measured it since ${longDate(last_measured_at)}, so it is not known whether it goes on.`,
    ended_at === null &&
      event.freed_sites.length > 0 &&
      `It was lifted for ${shortList(event.freed_sites.map(siteName))}.`,
  );
}

/** Where, when and how; then how sure. */
export function paragraphsOf(content: Content, story: Story): string[] {
  const { event, blocks } = story;
  const { kind, n_failed, n_measurements, n_before, n_failed_before, n_observers, confidence } = event;
  const asns = [...new Set(blocks.toSorted((a, b) => b.n_failed - a.n_failed).map(({ probe_asn }) => probe_asn))];
  const networks = shortList(
    asns.map((asn) => networkName(content, asn)),
    5,
  );
  const word =
    event.mark === 'confirmed' && `An operator has confirmed it${event.mark_note ? `: ${event.mark_note}` : '.'}`;
  if (kind === 'shutdown') {
    return [
      `Measurements all but stopped ${event.is_national ? 'in the whole country' : `on ${networks}`}, while they went on elsewhere. ${courseOf(content, story)}`,
      sentences(
        `About ${number(n_failed)} of the ${number(n_measurements)} test runs that were expected did not arrive. Confidence is ${confidence}. Silence alone does not tell a shutdown from a power cut or a broken cable.`,
        word,
      ),
    ];
  }
  const methods = event.mechanisms.map(describeMechanism);
  return [
    sentences(
      `It was seen on ${networks}.`,
      courseOf(content, story),
      methods.length > 0 && `It showed as ${shortList(methods)}.`,
    ),
    sentences(
      `While it lasted on ${asns.length === 1 ? 'that network' : 'each of those networks'}${event.n_intervals > 1 ? ', pauses included' : ''}, ${number(n_failed)} of ${counted(n_measurements, 'check')} there ${isThrottled(story) ? 'were slow' : 'failed'} (${share(n_failed, n_measurements)})${
        n_before > 0
          ? `, against ${number(n_failed_before)} of ${number(n_before)} (${share(n_failed_before, n_before)}) in the ${DETECTION.events.beforeDays} days before`
          : ''
      }.`,
      `Confidence is ${confidence}: ${event.sites.length > 1 ? 'the best-measured site was seen to fail' : 'it was seen'} by ${counted(n_observers, 'observer')}.`,
      word,
    ),
  ];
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
  const causes = [...groupBy(explained, ({ kind }) => kindOfEvent(kind).title ?? kind)].map(
    ([title, own]) => `${title.toLowerCase()} (${shortList(setOf(own.flatMap(({ sites }) => sites.map(siteName))))})`,
  );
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
      (untested.length > Object.keys(CATEGORY_WORDS).length / 2
        ? `Nothing is known to have been tested in ${untested.length} of the ${Object.keys(CATEGORY_WORDS).length} categories of the test lists.`
        : `No site was tested in these categories: ${untested.map(([, name]) => name).join('; ')}.`),
    explained.length > 0 &&
      `${counted(explained.length, 'incident')} looked like blocking but had another likely cause, and ${explained.length === 1 ? 'is' : 'are'} not reported as such: ${causes.join('; ')}. Such failures are still among the signs of interference.`,
    n_false > 0 &&
      `${counted(n_false, 'block')} that an operator marked false ${n_false === 1 ? 'is' : 'are'} left out of the findings and of blocks.csv.`,
    n_set_aside > 0 &&
      `No figure here includes the ${counted(n_set_aside, 'check')} set aside as bad data, by an operator or for a flood or a wrong clock.${reasons.length > 0 ? ` Exclusions in force for this period: ${reasons.join('; ')}.` : ''}`,
    n_undetected_days > 0 &&
      `The analysis of ${counted(n_undetected_days, 'day')} was not up to date when this report was made, so its findings may change.`,
  ].filter((line) => typeof line === 'string');
}
