import { DAY, HOUR, type Seconds } from '../platform/time.js';
import type { EpisodeRow } from './candidates.js';
import { groupBy, setOf } from './collections.js';

/** One stretch of one series, put together from the reports of any number of days. It may outlast every window. */
export type Spell = EpisodeRow;

/** Two windows may place one onset this far apart. */
const SAME_ONSET = 2 * DAY;
/** Below this share of blocked votes, a baseline shows that an earlier block was over. */
const CLEAR_SHARE = 0.15;

export function endOf({ ended_at }: { ended_at: Seconds | null }): Seconds {
  return ended_at ?? Infinity;
}

export function sharesAny<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.some((item) => b.includes(item));
}

function overlaps(a: EpisodeRow, b: EpisodeRow): boolean {
  return a.started_at < endOf(b) && b.started_at < endOf(a);
}

function close(spell: Spell, end: Pick<EpisodeRow, 'ended_at' | 'end_detected_at' | 'witness_after'>): void {
  if (spell.ended_at !== null || end.ended_at === null || end.ended_at <= spell.started_at) return;
  Object.assign(spell, {
    ended_at: end.ended_at,
    end_detected_at: end.end_detected_at,
    witness_after: end.witness_after,
  });
}

/** The onset stays as it was declared. What a later window adds is the extent, and perhaps another explanation. */
function revise(spell: Spell, report: EpisodeRow): void {
  if (report.kind === 'unconfirmed') {
    // The same standing block, seen again with more votes, did not hold up.
    if (!spell.has_onset && report.detected_at === spell.detected_at) spell.kind = report.kind;
    return;
  }
  if (report.kind !== spell.kind && report.started_at < spell.detected_at) {
    if (report.kind === 'blocking') spell.detected_at = Math.max(report.detected_at, spell.detected_at);
    spell.kind = report.kind;
  }
  if (report.n_observers < spell.n_observers) return;
  const { n_observers, share_during, targets, asns, layers, mechanisms } = report;
  // The first report of a day-old block knows less of its networks and layers than the next, and may be wrong.
  const isSameEpisode = report.started_at < spell.detected_at;
  const merged = <Value extends string | number>(old: Value[], now: Value[]): Value[] =>
    isSameEpisode ? now : setOf([...old, ...now]);
  Object.assign(spell, {
    n_observers,
    share_during,
    targets: merged(spell.targets, targets),
    asns: merged(spell.asns, asns),
    layers: merged(spell.layers, layers),
    mechanisms: merged(spell.mechanisms, mechanisms),
  });
}

function spellsOfSeries(reports: readonly EpisodeRow[]): Spell[] {
  const spells: Spell[] = [];
  for (const report of reports) {
    const touched = spells.filter((spell) => overlaps(spell, report));
    const same = report.has_onset
      ? touched.find((spell) => spell.has_onset && Math.abs(spell.started_at - report.started_at) <= SAME_ONSET)
      : touched.find((spell) => !spell.has_onset && spell.started_at <= report.started_at + SAME_ONSET);
    // Without an onset, only the report that examined the end may say that it was no block.
    if (same && (report.has_onset || report.detected_at === same.detected_at || report.ended_at !== null))
      revise(same, report);

    for (const spell of touched) {
      const isLaterBlock = report.has_onset && report.started_at > spell.last_seen_at + SAME_ONSET;
      if (isLaterBlock && report.share_before < CLEAR_SHARE && spell.asns.every((asn) => report.asns.includes(asn))) {
        // It ended while nobody was measuring, and the baseline of this one is the first sign of that.
        const { detected_at: end_detected_at, witness_before: witness_after } = report;
        close(spell, { ended_at: spell.last_seen_at + HOUR, end_detected_at, witness_after });
      } else if (spell.ended_at === null) {
        spell.last_seen_at = Math.max(spell.last_seen_at, report.last_seen_at);
        close(spell, report);
      }
    }
    if (report.kind !== 'unconfirmed' && !same && (report.has_onset || touched.length === 0)) {
      spells.push({ ...report });
    }
  }
  return spells.filter(({ kind }) => kind !== 'unconfirmed');
}

/** Whether all that `inner` is about, `outer` is about too. */
function covers(outer: EpisodeRow, inner: EpisodeRow): boolean {
  return (
    outer.probe_asn === 0 &&
    outer.scope !== inner.scope &&
    (outer.scope === 'site' || outer.subject === inner.subject) &&
    inner.scope !== 'site'
  );
}

/** A thin series may never show its own end. It ends with its pool, and a pool ends with the last of its networks. */
function closeTogether(spells: readonly Spell[], reports: readonly EpisodeRow[]): void {
  const ends = reports.filter((report) => report.ended_at !== null);
  for (const spell of spells.filter(({ ended_at }) => ended_at === null)) {
    const later = ends.filter((end) => endOf(end) > spell.last_seen_at && overlaps(end, spell));
    const pool = later.find((end) => covers(end, spell) && (spell.subject === '' || sharesAny(end.asns, spell.asns)));
    if (pool) close(spell, pool);
    if (spell.probe_asn !== 0) continue;
    const parts = (spell.targets.length > 0 ? spell.targets : ['']).flatMap((target) =>
      spell.asns.map((asn) => later.find((end) => end.subject === target && end.probe_asn === asn)),
    );
    const ended = parts.filter((part) => part !== undefined).sort((a, b) => endOf(b) - endOf(a));
    if (ended[0] && ended.length === parts.length) {
      close(spell, { ...ended[0], end_detected_at: Math.max(...ended.map((end) => end.end_detected_at ?? 0)) });
    }
  }
}

/** The spells of one country, from its reports in order of day. */
export function spellsOf(reports: readonly EpisodeRow[]): Spell[] {
  return [...groupBy(reports, ({ site, scope }) => `${scope === 'refusal'}/${site}`).values()].flatMap((ofSite) => {
    const series = groupBy(ofSite, ({ scope, subject, probe_asn }) => `${scope}/${probe_asn}/${subject}`);
    const spells = [...series.values()].flatMap(spellsOfSeries);
    closeTogether(spells, ofSite);
    return spells;
  });
}
