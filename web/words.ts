import { capitalised } from '../functions/queries/claims/format.js';
import { categoryName } from '../rules/categories.js';
import { KINDS } from '../rules/event-kinds.js';
import { describeMechanism } from '../rules/mechanisms.js';
import type { Verdict } from '../rules/verdicts.js';

export { CATEGORY_WORDS, categoryName } from '../rules/categories.js';
export { countryName } from '../functions/platform/countries.js';
export { bodySize, clipped, placeOf } from '../functions/queries/words.js';
export { counted, number, readableTime, share, shortList, siteName } from '../functions/queries/claims/format.js';

export const VERDICT_WORDS: Readonly<Record<Verdict, string>> = {
  blocked: 'Blocked',
  likely_blocked: 'Likely blocked',
  impaired: 'Impaired',
  down: 'Down',
  ok: 'OK',
  insufficient: 'Inconclusive',
};

export const KIND_WORDS: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(KINDS).map(([kind, { label }]) => [kind, label]),
);

const OTHER_CAUSES: Readonly<Record<string, string>> = { marked_false: 'Marked false' };

/** Why failures do not count as blocking. */
export const causeName = (cause: string): string => KIND_WORDS[cause] ?? OTHER_CAUSES[cause] ?? cause;

export const mechanismName = (mechanism: string): string => capitalised(describeMechanism(mechanism));

export function networkName(asn: number | undefined, name = ''): string {
  return `AS${asn} ${name}`.trim();
}

/** What a chart's title must add when its page is filtered, like `: News media, AS8048`. */
export function filterSuffix({
  category,
  probe_asn,
}: {
  readonly category?: string;
  readonly probe_asn?: string;
}): string {
  const parts = [category && categoryName(category.toUpperCase()), probe_asn?.replace(/^(AS)?/i, 'AS')].filter(Boolean);
  return parts.length > 0 ? `: ${parts.join(', ')}` : '';
}

/**
 * Decodes the HTML entities in a page's title. This is safe: `<` is escaped first, and DOMParser runs and loads
 * nothing.
 */
export function readableTitle(title: string): string {
  return new DOMParser().parseFromString(title.replaceAll('<', '&lt;'), 'text/html').body.textContent;
}
