// What an alert says has changed since the last one, and what reviewers have found to be false.
import { groupBy, setOf } from '../../platform/collections.js';
import type { Marks } from '../events-parts.js';
import { counted, shortList, siteName } from './format.js';

const LAYER_WORDS: Partial<Record<string, string>> = {
  dns: 'DNS answers that are wrong or missing',
  tcp: 'connections that fail',
  tls: 'TLS handshakes that fail',
  http: 'HTTP requests that fail or are answered by another',
};

/** A phrase that takes a list is empty if the list is empty. */
export const CHANGES = {
  methods: (layers: readonly string[]): string =>
    listed('It now also works through', setOf(layers.map((layer) => LAYER_WORDS[layer] ?? layer))),
  sites: (sites: readonly string[]): string => listed('It now also affects', sites.map(siteName)),
  lifted: (sites: readonly string[]): string =>
    listed('It is lifted for', sites.map(siteName), ', and goes on for the rest'),
  restored: (blocks: readonly string[]): string => listed('The report of', blocks, ' stands after all'),
  networks: (count: number): string => `It is now seen on ${counted(count, 'network')}.`,
  unconfirmed: 'The confirmation is withdrawn.',
  confirmed: 'A reviewer has confirmed it.',
  supported: 'Further data supports it after all.',
  borneOut: 'Further data bears the suspicion out.',
  resumed: 'It has resumed, or had not ended.',
  recurring: 'It is recurring. Its next end is announced once it has stayed away for some days.',
  older: 'Earlier data shows that it is not new.',
  uncorrected: 'The correction is withdrawn: the report stands.',
};

function listed(before: string, items: readonly string[], after = ''): string {
  return items.length > 0 ? `${before} ${shortList(items)}${after}.` : '';
}

const withNote = (note: string): string => (note ? `: ${note.replace(/[.\s]+$/, '')}.` : '.');

/** What reviewers have found to be false, in sentences. Empty if nothing. */
export function describeMarks({ mark, mark_note, corrections = [] }: Marks): string {
  if (mark === 'false') return `A reviewer has found this report to be false${withNote(mark_note)}`;
  return [...groupBy(corrections, ({ note }) => note)]
    .map(([note, own]) => {
      const names = shortList(setOf(own.map(({ block }) => block)), 10);
      return `A reviewer has found the report of ${names} to be false${withNote(note)}`;
    })
    .join(' ');
}
