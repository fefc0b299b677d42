import { DETECTION, isMost } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { entryOf, groupBy } from '../../platform/collections.js';
import { HOUR } from '../../platform/time.js';
import { failuresOf, type Reading, withoutCutOff } from '../changepoints/baseline.js';
import { isIndependent, sourceOf } from '../changepoints/independence.js';
import { inOrder } from '../changepoints/pools.js';
import { findRise } from '../changepoints/rise.js';
import { eventOfBlock } from '../events/assign.js';
import {
  explainByNetwork,
  explainEach,
  isTooEarly,
  type NetworkInquiry,
  type Suspect,
} from '../explanations/explain.js';
import { countObservers, type Failure, type Series } from '../votes/vote.js';
import { type Block, isOpen, latestStart, releaseOf } from './block.js';
import type { CountryHour } from './country-hour.js';
import { admit, type Member, memberOf, type Ties } from './members.js';
import { isEscalation, openBlocks } from './open.js';
import { findSuspicions, type Suspicion } from './suspicions.js';

export function inquiryOf(now: CountryHour, suspects: readonly Suspect[], failure: Failure): NetworkInquiry {
  const { surroundings, threshold } = now.inputs;
  const isKnownBlock = (target: string, probe_asn: number): boolean =>
    now.blocksAt({ target, probe_asn }).some((block) => isOpen(block) && block.kind !== 'network_fault');
  const isReturn = suspects.every(({ series }) =>
    now.blocksAt(series).some((block) => block.kind === 'blocking' && !isOpen(block)),
  );
  return { suspects, failure, isReturn, hasOnset: true, until: now.until, surroundings, threshold, isKnownBlock };
}

/** The series among these that have lately failed outside any block. */
function candidatesIn(now: CountryHour, series: readonly Series[], failure: Failure): Member[] {
  const since = now.until - DETECTION.members.joinHours * HOUR;
  return series
    .filter(({ votes }) => votes.some(({ vote, time }) => vote === failure && time >= since))
    .flatMap((each) => memberOf(now, each, failure) ?? []);
}

function tiesOf(places: readonly Pick<Block, 'probe_asn' | 'symptom'>[]): Ties['networks'] {
  const networks = new Map<number, Set<string>>();
  for (const { probe_asn, symptom } of places) entryOf(networks, probe_asn, () => new Set()).add(symptom);
  return networks;
}

function membersOf(now: CountryHour, suspicion: Suspicion, failure: Failure): Member[] {
  const failed = suspicion.readings.filter((reading) => reading.failed);
  const places = failed.map(({ series, vote }) => ({ probe_asn: series.probe_asn, symptom: vote.symptom }));
  // One failure on a network of a pool may be chance, so it gives that network no standing.
  const repeated = [...groupBy(places, ({ probe_asn, symptom }) => `${probe_asn}/${symptom}`).values()].filter(
    ({ length }) => length > 1 || suspicion.address !== undefined,
  );
  return admit(now, candidatesIn(now, now.inputs.series, failure), {
    failure,
    stage: 'declared',
    onset: failed[0]?.vote.time ?? now.until,
    services: new Set(failed.map(({ series }) => series.service)),
    networks: tiesOf(repeated.flat()),
    addresses: new Set(suspicion.address ? [suspicion.address] : []),
  });
}

/** A chance failure just after an outage is a rise with the outage's evidence. Its like must then bear it out. */
function restsOnOtherFailures(now: CountryHour, { readings }: Suspicion, members: readonly Member[]): boolean {
  const symptoms = new Set(members.map(({ symptom }) => symptom));
  const own = withoutCutOff(readings).filter(({ failed, vote }) => !failed || symptoms.has(vote.symptom));
  const [alike, all] = [failuresOf(own).length, failuresOf(readings).length];
  return isMost(all - alike, all) && findRise(own).evidence < now.inputs.threshold;
}

/** A rise may owe its other sources to chance failures on networks that are then not named. One device is left. */
function restsOnOneDevice(
  now: CountryHour,
  suspicion: Suspicion,
  members: readonly Member[],
  history: readonly Reading[],
): boolean {
  const sources = new Set(members.flatMap(({ during }) => failuresOf(during)).map((vote) => sourceOf(vote, false)));
  const named = new Set(members.map(({ series }) => series.probe_asn));
  const readings = suspicion.readings.filter(({ series }) => named.has(series.probe_asn));
  return sources.size === 1 && !isIndependent({ ...suspicion, readings }, history, now.until);
}

/** A fault that is still spreading over a network takes a few more sites with its symptom, until a review tells them apart. */
function inSpreadingFault(now: CountryHour, members: readonly Member[]): Set<string> {
  const since = now.until - DETECTION.events.togetherHours * HOUR;
  const recent = now.blocks.filter(
    (block) => block.kind === 'network_fault' && isOpen(block) && block.last_detected_at >= since,
  );
  const faults = groupBy(recent, ({ probe_asn, symptom }) => `${probe_asn}/${symptom}`);
  const isAmong = ({ series, symptom }: Member): boolean =>
    (faults.get(`${series.probe_asn}/${symptom}`)?.length ?? 0) > members.length;
  return new Set(members.filter(isAmong).map(({ series }) => series.service));
}

/** Opens blocks for a suspicion, as what they are or as what explains them. It says whether it opened any. */
async function examine(now: CountryHour, suspicion: Suspicion, failure: Failure): Promise<boolean> {
  const failing = new Set(suspicion.readings.filter(({ failed }) => failed).map(({ series }) => series));
  const history = inOrder([...failing].flatMap((series) => now.readings(series, failure)));
  const isBack =
    suspicion.isReturn && countObservers(failuresOf(suspicion.readings)) >= DETECTION.independence.observersOfReturn;
  if (!isBack && !isIndependent(suspicion, history, now.until)) return false;
  const members = membersOf(now, suspicion, failure);
  const services = new Set([...failing].map(({ service }) => service));
  const isSuspected = ({ series }: Member): boolean => services.has(series.service);
  if (!members.some(isSuspected) || restsOnOtherFailures(now, suspicion, members)) return false;
  const elsewhere = await explainEach(inquiryOf(now, members, failure));
  const isPartlyElsewhere = members.some((member) => isSuspected(member) && elsewhere.has(member.series.service));
  const left = inquiryOf(
    now,
    members.filter(({ series }) => !elsewhere.has(series.service)),
    failure,
  );
  const explained = new Map([...elsewhere, ...(isPartlyElsewhere ? [] : await explainByNetwork(left))]);
  if (!members.some((member) => isSuspected(member) && explained.has(member.series.service)) && isTooEarly(left))
    return false;
  const faulty = inSpreadingFault(now, members);
  const kindOf = ({ series: { service } }: Member): EventKind =>
    explained.get(service)?.kind ?? (faulty.has(service) ? 'network_fault' : 'blocking');
  for (const [kind, suspects] of groupBy(members, kindOf)) {
    // What is left once some are explained elsewhere must make a suspicion of its own. What only came along is nothing.
    if ((kind === 'blocking' && isPartlyElsewhere) || !suspects.some(isSuspected)) continue;
    if (kind === 'blocking' && !isBack && restsOnOneDevice(now, suspicion, members, history)) continue;
    openBlocks(now, { suspects, kind, failure, evidence: suspicion.evidence, address: suspicion.address });
  }
  return true;
}

/** Declares the changes that the failures of the hour complete. `failing` gives the series that still have one in no block. */
export async function declare(now: CountryHour, failing: () => Series[], failure: Failure): Promise<void> {
  const tried = new Set<string>();
  for (let suspicions = findSuspicions(now, failing(), failure); suspicions.length > 0;) {
    const suspicion = suspicions.shift();
    // A series is examined again only if new blocks have taken some of its votes.
    const key = `${suspicion?.name}/${suspicion?.readings.length}`;
    if (!suspicion || tried.has(key)) continue;
    tried.add(key);
    if (await examine(now, suspicion, failure)) suspicions = findSuspicions(now, failing(), failure);
  }
}

/** Those that may join an event of a kind as new sites. For a block nothing else may explain them, and for an outage it must. */
async function fitting(
  now: CountryHour,
  members: readonly Member[],
  kind: EventKind,
  failure: Failure,
): Promise<Member[]> {
  const explained = await explainEach(inquiryOf(now, members, failure));
  const expected = kind === 'blocking' || kind === 'network_fault' ? undefined : kind;
  const alike = members.filter(({ series }) => explained.get(series.service)?.kind === expected);
  if (kind !== 'blocking') return alike;
  const ripe = alike.filter((member) => !isTooEarly(inquiryOf(now, [member], failure)));
  if (ripe.length === 0) return [];
  const lost = await explainByNetwork({
    ...inquiryOf(now, ripe, failure),
    threshold: DETECTION.members.otherSite.later,
  });
  return ripe.filter(({ series }) => !lost.has(series.service));
}

/** Lets series that fail join the recent events that they are tied to, on less evidence than a change of their own needs. */
export async function join(now: CountryHour, failing: () => Series[], failure: Failure): Promise<void> {
  const events = groupBy(
    now.blocks.filter((block) => block.has_onset && block.failure === failure && block.kind !== 'standing'),
    ({ event_id }) => event_id,
  );
  for (const blocks of events.values()) {
    const open = blocks.filter(isOpen);
    const isRecent = blocks.some(
      ({ last_detected_at }) => now.until - last_detected_at <= DETECTION.members.joinHours * HOUR,
    );
    if (open.length === 0 || !isRecent) continue;
    const countServices = (own: readonly Block[]): number => new Set(own.map(({ service }) => service)).size;
    // In a large set, a few sites share an address by chance.
    const addresses = [...groupBy(blocks, ({ address }) => address)]
      .filter(
        ([address, own]) =>
          address !== '' && countServices(own) > 1 && isMost(countServices(own), countServices(blocks)),
      )
      .map(([address]) => address);
    const returned = open.filter(({ starts }) => starts.length > 1);
    const [{ kind, software_version }] = blocks;
    const candidates = candidatesIn(now, failing(), failure).filter(
      (member) => !isEscalation(now, member) && releaseOf(kind, failuresOf(member.during)) === software_version,
    );
    const members = admit(now, candidates, {
      failure,
      stage: 'later',
      onset: Math.min(...(returned.length > 0 ? returned : open).map(latestStart)),
      services: new Set(blocks.map(({ service }) => service)),
      networks: tiesOf(blocks),
      addresses: new Set(addresses),
    });
    const isOfEvent = ({ series }: Member): boolean => blocks.some(({ service }) => service === series.service);
    const suspects = [
      ...members.filter(isOfEvent),
      ...(await fitting(
        now,
        members.filter((member) => !isOfEvent(member)),
        kind,
        failure,
      )),
    ];
    const evidence = Math.max(0, ...suspects.map((member) => member.evidence));
    openBlocks(now, { suspects, kind, failure, evidence, event: eventOfBlock(blocks[0]) });
  }
}
