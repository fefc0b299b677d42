import { DETECTION } from '../../rules/detection.js';
import { DAY, HOUR } from '../platform/time.js';
import { compare, groupBy } from './collections.js';
import { endOf, sharesAny, type Spell } from './spells.js';

const { togetherHours, sameNetworkHours, stageDays, relapseHours } = DETECTION.events;

/** The spells of one event. The first is the one that was declared first, and names it. */
export type Group = [Spell, ...Spell[]];

function inOrderOfDetection(a: Spell, b: Spell): number {
  return (
    a.detected_at - b.detected_at ||
    a.started_at - b.started_at ||
    compare(a.subject, b.subject) ||
    a.probe_asn - b.probe_asn ||
    compare(a.scope, b.scope)
  );
}

/** The least time between two onsets. Each lies somewhere after the site was last seen to work. */
function onsetGap(a: Spell, b: Spell): number {
  const earliest = ({ last_clear_at, started_at }: Spell): number =>
    Math.max(last_clear_at ?? started_at, started_at - DAY);
  return Math.max(0, earliest(a) - b.started_at, earliest(b) - a.started_at);
}

function touches(a: Spell, b: Spell): boolean {
  return a.started_at <= endOf(b) + relapseHours * HOUR && b.started_at <= endOf(a) + relapseHours * HOUR;
}

/** The same site again: a pool of the same networks, a further stage, or a relapse. */
function continues(earlier: Spell, spell: Spell): boolean {
  if (earlier.site !== spell.site || !touches(earlier, spell)) return false;
  const isSamePlace = sharesAny(earlier.asns, spell.asns);
  if (spell.kind === 'shutdown') return isSamePlace || onsetGap(earlier, spell) <= sameNetworkHours * HOUR;
  const isNear = spell.started_at <= earlier.last_seen_at + stageDays * DAY;
  return (
    onsetGap(earlier, spell) <= stageDays * DAY ||
    (isSamePlace && isNear && spell.asns.every((asn) => earlier.asns.includes(asn)))
  );
}

/** Another site at the same time. It is measured from the first onset, so that a steady trickle makes no chain. */
function accompanies(group: Group, spell: Spell): boolean {
  const gap = onsetGap(group[0], spell);
  if (gap > sameNetworkHours * HOUR || !group.some((member) => touches(member, spell))) return false;
  return gap <= togetherHours * HOUR || group.some((member) => sharesAny(member.asns, spell.asns));
}

/** Each spell joins the earliest event that it can, so later spells never change which event an earlier one is in. */
function groupOnsets(spells: readonly Spell[]): Group[] {
  const groups: Group[] = [];
  const bySite = new Map<string, { spell: Spell; group: Group }[]>();
  let firstRecent = 0;
  for (const spell of spells) {
    while ((groups[firstRecent]?.[0].detected_at ?? Infinity) < spell.started_at - 3 * DAY) firstRecent++;
    let group =
      bySite.get(spell.site)?.find((earlier) => continues(earlier.spell, spell))?.group ??
      groups.slice(firstRecent).find((each) => accompanies(each, spell));
    if (group) group.push(spell);
    else groups.push((group = [spell]));
    if (!bySite.get(spell.site)?.push({ spell, group })) bySite.set(spell.site, [{ spell, group }]);
  }
  return groups;
}

/** What has no onset is one event for each site, and sites that were freed together are one. */
function groupStanding(spells: readonly Spell[]): Group[] {
  const groups: Group[] = [];
  for (const ofSite of groupBy(spells, ({ site }) => site).values()) {
    const own: Group[] = [];
    for (const spell of ofSite) {
      const group = own.find((members) => members.some((member) => touches(member, spell)));
      if (group) group.push(spell);
      else own.push([spell]);
    }
    groups.push(...own);
  }
  const endOfGroup = (group: Group): number => Math.max(...group.map(endOf));
  const merged: { end: number; group: Group }[] = [];
  for (const group of groups.sort((a, b) => compare(endOfGroup(a), endOfGroup(b)))) {
    const last = merged.at(-1);
    const end = endOfGroup(group);
    if (last && end - last.end <= sameNetworkHours * HOUR) last.group.push(...group);
    else merged.push({ end, group });
  }
  return merged.map(({ group }) => group.sort(inOrderOfDetection));
}

/** A network that is first seen, or first looks odd, in the middle of a block is part of that block and no event. */
function isPartOf(spell: Spell, block: Spell): boolean {
  const slack = relapseHours * HOUR;
  const isDuring = spell.started_at >= block.started_at - slack && spell.last_seen_at <= endOf(block) + slack;
  return isDuring && (!spell.has_onset || sharesAny(spell.asns, block.asns));
}

/** Leaves out the spells that only repeat a block. */
export function distinctSpells(spells: readonly Spell[]): Spell[] {
  const blocks = groupBy(
    spells.filter(({ kind }) => kind === 'blocking'),
    ({ site }) => site,
  );
  return spells.filter(
    (spell) => spell.kind === 'blocking' || !blocks.get(spell.site)?.some((block) => isPartOf(spell, block)),
  );
}

/** The events of one country. */
export function groupSpells(spells: readonly Spell[]): Group[] {
  const kinds = groupBy(spells.toSorted(inOrderOfDetection), ({ kind, has_onset }) => `${kind}/${has_onset}`);
  return [...kinds.values()].flatMap((alike) => (alike[0]?.has_onset ? groupOnsets(alike) : groupStanding(alike)));
}
