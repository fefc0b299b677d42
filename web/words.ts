import { describeMechanism } from '../rules/mechanisms.js';
import type { Verdict } from '../rules/verdicts.js';

export { countryName } from '../functions/platform/countries.js';
export { clipped, placeOf } from '../functions/queries/words.js';
export { readableTime, shortList } from '../functions/queries/events-sentence.js';

export const VERDICT_WORDS: Readonly<Record<Verdict, string>> = {
  blocked: 'Blocked',
  likely_blocked: 'Likely blocked',
  impaired: 'Impaired',
  down: 'Down',
  ok: 'OK',
  insufficient: 'Inconclusive',
};

export const KIND_WORDS: Readonly<Record<string, string>> = {
  blocking: 'Block',
  shutdown: 'Shutdown',
  standing: 'Standing block',
  site_down: 'Site down',
  server_refusal: 'Server refusal',
  probe_defect: 'Probe defect',
  network_fault: 'Network fault',
  resolver_fault: 'Outside resolver',
  rule_change: 'Change of rules',
};

const OTHER_CAUSES: Readonly<Record<string, string>> = { marked_false: 'Marked false', excluded: 'Data set aside' };

/** Why failures do not count as blocking. */
export const causeName = (cause: string): string => KIND_WORDS[cause] ?? OTHER_CAUSES[cause] ?? cause;

export const mechanismName = (mechanism: string): string =>
  describeMechanism(mechanism).replace(/^./, (first) => first.toUpperCase());

/** The categories of Citizen Lab's test lists. */
export const CATEGORY_WORDS: Readonly<Record<string, string>> = {
  ALDR: 'Alcohol and drugs',
  ANON: 'Circumvention tools',
  COMM: 'E-commerce',
  COMT: 'Communication tools',
  CTRL: 'Control content',
  CULTR: 'Culture',
  DATE: 'Dating',
  ECON: 'Economics',
  ENV: 'Environment',
  FILE: 'File sharing',
  GAME: 'Gaming',
  GMB: 'Gambling',
  GOVT: 'Government',
  GRP: 'Social networks',
  HACK: 'Hacking tools',
  HATE: 'Hate speech',
  HOST: 'Hosting and blogs',
  HUMR: 'Human rights',
  IGO: 'Intergovernmental organisations',
  LGBT: 'LGBT',
  MILX: 'Terrorism and militants',
  MISC: 'Miscellaneous',
  MMED: 'Media sharing',
  NEWS: 'News media',
  POLR: 'Political criticism',
  PORN: 'Pornography',
  PROV: 'Provocative attire',
  PUBH: 'Public health',
  REL: 'Religion',
  SRCH: 'Search engines',
  XED: 'Sex education',
};

export const categoryName = (code: string): string => CATEGORY_WORDS[code] ?? code;
export const number = (value: number): string => value.toLocaleString('en-US');
export const counted = (n: number, noun: string): string => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
export const percent = (part: number, whole: number): string =>
  whole === 0 ? '–' : `${Math.round((100 * part) / whole)}%`;

export function networkName(asn: number | undefined, name = ''): string {
  return `AS${asn} ${name}`.trim();
}
