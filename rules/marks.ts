/** The marks that a reviewer can give to an event or a block, with the words shown to readers. */
const MARK_WORDS = {
  confirmed: 'Confirmed by a reviewer',
  false: 'Marked false by a reviewer',
  unsure: 'A reviewer was unsure',
} as const;

export type Mark = keyof typeof MARK_WORDS;

export const MARKS = Object.keys(MARK_WORDS) as Mark[];

/** As they are typed. `none` takes a mark back, or in a filter selects what has none. */
export const MARK_CHOICES = [...MARKS, 'none'] as const;

export const storedMark = (choice: string): string => (choice === 'none' ? '' : choice);

export const markWords = (mark: string): string => MARK_WORDS[mark as Mark] ?? 'Not reviewed';

/** Whether a person has reviewed an event, with the public note. Empty if it is false, which its correction says. */
export function describeReview({ mark, mark_note }: { readonly mark: string; readonly mark_note: string }): string {
  if (mark === 'false') return '';
  if (mark === '') return 'No person has reviewed it.';
  return `${markWords(mark)}${mark_note ? `: ${mark_note.replace(/[.\s]+$/, '')}` : ''}.`;
}

/** In characters. A public note goes into alerts, which must fit a Slack message. */
export const LONGEST = { note: 2000, private_note: 10_000, author: 200 };
