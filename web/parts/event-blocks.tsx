import { sumBy } from 'es-toolkit';
import type { ComponentChildren, JSX } from 'preact';
import { groupBy, setOf } from '../../functions/platform/collections.js';
import { causesOfBlock } from '../../functions/queries/claims/cause.js';
import { DETECTION } from '../../rules/detection.js';
import { type Event, type Evidence, linkTo, type Query, siteLink } from '../api.js';
import { type Block, failureOf } from '../blocks.js';
import { bounds, DAY, spanOf, spanText, wholeDays } from '../period.js';
import { counted, mechanismName, networkName, number, readableTime, siteName } from '../words.js';
import { Share } from './counts.js';
import { CsvLinks, fileName } from './downloads.js';
import { Disclosure } from './disclosure.js';
import { type Parent, Section } from './layout.js';
import { Network } from './names.js';
import { Table } from './table.js';

const GROUPS_SHOWN = 30;
const BLOCKS_SHOWN = 10;
const CAUSES_SHOWN = 5;

const timeOf = (iso: string): string => readableTime(iso).replace(' UTC', '');
const latest = (times: readonly (string | null)[]): string => times.toSorted().at(-1) ?? '';

function Onset({ blocks }: { readonly blocks: readonly Block[] }): JSX.Element {
  const first = blocks.reduce((a, b) => (b.started_at < a.started_at ? b : a));
  return (
    <>
      <time>{timeOf(first.started_at)}</time>
      {!first.has_onset && <div class="note">or earlier</div>}
    </>
  );
}

/**
 * The end of a group of blocks, which has a time only if all have ended. A block that was not measured for a week is
 * not shown as ongoing.
 */
function End({ blocks }: { readonly blocks: readonly Block[] }): JSX.Element {
  const [ongoing = [], unmeasured = [], ended = []] = ['ongoing', 'unmeasured', 'ended'].map((wanted) =>
    blocks.filter(({ status }) => status === wanted),
  );
  const times = blocks.reduce((most, { interval_starts }) => Math.max(most, interval_starts.length), 1);
  const notes = [
    ongoing.length === 0 &&
      unmeasured.length > 0 &&
      `last measured ${timeOf(latest(unmeasured.map((each) => each.last_measured_at)))}`,
    ongoing.length > 0 &&
      unmeasured.length > 0 &&
      `${unmeasured.length} of ${blocks.length} blocks not measured lately`,
    ended.length > 0 && ended.length < blocks.length && `${ended.length} of ${blocks.length} blocks ended`,
    times > 1 && `on and off, ${blocks.length > 1 ? 'up to ' : ''}${times} times`,
  ];
  return (
    <>
      {ongoing.length > 0 ? (
        <span class="end">Going on</span>
      ) : unmeasured.length > 0 ? (
        'Not known'
      ) : (
        <time>{timeOf(latest(ended.map(({ ended_at }) => ended_at)))}</time>
      )}
      {notes.map((note) => note && <div class="note">{note}</div>)}
    </>
  );
}

function Intervals({ block_id, interval_starts, interval_ends }: Block): JSX.Element | null {
  if (interval_starts.length < 2) return null;
  return (
    <Disclosure name={block_id} summary="When">
      {interval_starts.map((since, index) => {
        const until = interval_ends[index];
        return <div class="note">{until ? spanText(spanOf({ since, until })) : `from ${readableTime(since)}`}</div>;
      })}
    </Disclosure>
  );
}

function Witnesses(block: Block): JSX.Element {
  const uids = { before: block.witness_before, during: block.witness_during, after: block.witness_after };
  return (
    <span class="links">
      {Object.entries(uids).map(([phase, uid]) => uid && <a href={linkTo('measurements', uid)}>{phase}</a>)}
    </span>
  );
}

/** The failure shares before and during some blocks. Each count links to its measurements. */
function shares(blocks: readonly Block[], of: Query): ComponentChildren[] {
  const { filter } = failureOf(blocks);
  const columns = {
    before: ['n_failed_before', 'n_before', 'n_own_before'],
    during: ['n_failed', 'n_measurements', 'n_own'],
  } as const;
  const sum = (column: (typeof columns)[keyof typeof columns][number]): number =>
    sumBy(blocks, (block) => block[column]);
  return Object.entries(columns).map(([phase, [part, whole, own]]) => (
    <>
      <Share
        part={{ n: sum(part), of: filter && { ...of, phase, ...filter } }}
        whole={{ n: sum(whole), of: { ...of, phase } }}
      />
      {sum(own) < sum(part) && <span class="note">, {number(sum(own))} by this method</span>}
    </>
  ));
}

function methodsOf(blocks: readonly Block[]): JSX.Element[] {
  const methods = setOf(blocks.map(({ mechanism }) => mechanismName(mechanism)));
  const causes = setOf(blocks.flatMap((block) => causesOfBlock({ ...block, is_inferred: false })));
  return [...methods, ...causes.slice(0, CAUSES_SHOWN)].map((phrase) => <div class="note">{phrase}</div>);
}

interface EventBlocksProps extends Parent {
  readonly event: Event;
  readonly blocks: readonly Block[];
  readonly networks: Evidence['networks'];
}

/** The date range for a link to these blocks' site or network, starting two days before their onset. */
function daysOf(blocks: readonly Block[]): Query {
  const from = blocks.reduce((first, { started_at }) => Math.min(first, Date.parse(started_at)), Infinity) - 2 * DAY;
  const to = Date.parse(latest(blocks.map(({ ended_at, last_measured_at }) => ended_at ?? last_measured_at))) + 1;
  return bounds(wholeDays({ from, to }));
}

function networkOf({ networks }: EventBlocksProps, blocks: readonly [Block, ...Block[]]): ComponentChildren {
  const [{ probe_asn: asn, probe_cc }] = blocks;
  if (asn === 0) return 'The whole country';
  const name = networks.find(({ probe_asn }) => probe_asn === asn)?.name;
  return <Network asn={asn} name={name} query={{ probe_cc, ...daysOf(blocks) }} />;
}

function Download({ event: { event_id, sites, correction }, blocks }: EventBlocksProps): JSX.Element {
  const name = fileName(event_id, sites[0], 'blocks');
  return (
    <>
      <CsvLinks
        path="blocks"
        query={{ event_id }}
        total={blocks.length}
        name={name}
        label="Every block of this event"
      />
      {correction && <p class="note">The file also has the blocks that were marked false, and says which.</p>}
    </>
  );
}

function ShutdownBlocks(props: EventBlocksProps): JSX.Element {
  const rows = props.blocks.map((block) => [
    networkOf(props, [block]),
    <Onset blocks={[block]} />,
    <>
      <End blocks={[block]} />
      <Intervals {...block} />
    </>,
    <Share part={{ n: block.n_failed, of: undefined }} whole={{ n: block.n_measurements, of: undefined }} />,
  ]);
  return (
    <Section
      title="Where it went quiet"
      note="A session is one run of one volunteer’s tests. How many were due comes from earlier days."
    >
      <Table
        label="Blocks"
        head={['Network', 'From', 'To', 'Missing, of the sessions due']}
        rows={rows}
        initialRows={GROUPS_SHOWN}
      />
      <Download {...props} />
    </Section>
  );
}

/**
 * An event's blocks by site and by network, then the children, then each block. Every table adds up to the event's
 * totals.
 */
export function EventBlocks(props: EventBlocksProps): JSX.Element {
  const { event_id, probe_cc, kind } = props.event;
  if (kind === 'shutdown')
    return (
      <>
        <ShutdownBlocks {...props} />
        {props.children}
      </>
    );
  const ranks = new Map(props.event.subjects.map((name, rank) => [name, rank]));
  const rankOf = ({ site, target, input }: Block): number =>
    ranks.get(site) ?? ranks.get(input || target) ?? ranks.size;
  const blocks = props.blocks.toSorted(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      a.site.localeCompare(b.site) ||
      a.target.localeCompare(b.target) ||
      a.probe_asn - b.probe_asn,
  );
  const { verb } = failureOf(blocks);
  const head = ['From', 'To', `${verb} before`, `${verb} during`];
  const summary = (own: readonly Block[], of: Query): ComponentChildren[] => [
    <Onset blocks={own} />,
    <End blocks={own} />,
    ...shares(own, { event_id, probe_cc, ...of }),
  ];
  const bySite = [...groupBy(blocks, ({ site }) => site)].map(([site, own]) => [
    <>
      <a href={siteLink(site, { probe_cc, ...daysOf(own) })}>{siteName(site)}</a>{' '}
      <span class="note">
        {own.every(({ input }) => input !== '') && 'single pages, '}on{' '}
        {counted(setOf(own.map(({ probe_asn }) => probe_asn)).length, 'network')}
        {own[0].is_inferred && ', inferred from the other sites'}
      </span>
    </>,
    ...summary(own, { target: setOf(own.map(({ target }) => target)) }),
  ]);
  const byNetwork = [...groupBy(blocks, ({ probe_asn }) => probe_asn)]
    .sort(([a], [b]) => a - b)
    .map(([probe_asn, own]) => [networkOf(props, own), ...summary(own, { probe_asn }), methodsOf(own)]);
  const each = blocks.map((block) => {
    const { target, input, probe_asn } = block;
    const [onset, end, ...counts] = summary([block], { target, probe_asn, input });
    const name = [input || target, <div class="note">{networkName(probe_asn)}</div>];
    return [name, onset, [end, <Intervals {...block} />], ...counts, <Witnesses {...block} />];
  });
  const [before, during] = shares(blocks, { event_id, probe_cc });
  return (
    <>
      <Section title="Before and during">
        <p class="totals">
          {verb} in the {DETECTION.events.beforeDays} days before: {before}. {verb} during it: {during}.
        </p>
        <p class="note">
          Each share is of all measurements of the affected sites on the affected networks. “During” runs from each
          block’s own onset to its own end{props.event.n_intervals > 1 && ', with the pauses between its recurrences'}.
          {blocks.some(({ target }) => target.includes('/')) && ' Each part of an app counts as one measurement.'}
        </p>
        <Table label="By site" head={['Site or app', ...head]} rows={bySite} initialRows={GROUPS_SHOWN} />
        <Table label="By network" head={['Network', ...head, 'How']} rows={byNetwork} initialRows={GROUPS_SHOWN} />
      </Section>
      {props.children}
      <Section
        title={`Each site on each network: ${counted(blocks.length, 'block')}`}
        note="The examples are the last measurement that worked, the first that failed, and the first that worked again."
      >
        <Table
          label="Blocks"
          head={['Target and network', ...head, 'Examples']}
          rows={each}
          initialRows={BLOCKS_SHOWN}
        />
        <Download {...props} />
      </Section>
    </>
  );
}
