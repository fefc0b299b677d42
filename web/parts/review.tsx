import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Review } from '../../functions/api/review/routes.js';
import { LONGEST } from '../../rules/marks.js';
import { ApiError } from '../api.js';
import { fetchAsReviewer, type Caller, SIGN_IN, loadCaller } from '../session.js';
import { recall, remember } from '../storage.js';
import { readableTime } from '../words.js';
import { Section } from './layout.js';
import { Loaded, useLoad } from './loaded.js';
import { signInLink } from './sign-in.js';
import { Table } from './table.js';

const BUTTONS = { confirmed: 'Confirm', false: 'Mark false', unsure: 'Unsure', none: 'Take the mark back' };

const pathOf = (event_id: string): string => `events/${encodeURIComponent(event_id)}`;

function History({ history }: Review): JSX.Element | null {
  if (history.length === 0) return null;
  const rows = history
    .toReversed()
    .map(({ marked_at, author, mark, block, note, private_note }) => [
      readableTime(marked_at),
      author || 'Not recorded',
      `${mark || 'taken back'}${block && `: ${block}`}`,
      note,
      private_note,
    ]);
  return <Table label="Marks" head={['Time', 'Reviewer', 'Mark', 'Public note', 'Private note']} rows={rows} />;
}

function consequenceOf({ event: { kind, detected_kind } }: Review): string {
  if (kind === 'suspected') return 'Confirming it makes it a block, and announces it to all subscribers.';
  if (detected_kind === 'suspected') return 'Any other mark makes it suspected again, and sends a correction.';
  return 'If you mark it false, all who were alerted get a correction with the public note.';
}

interface MarkFormProps {
  readonly caller: Caller;
  readonly review: Review;
  /** Called with the updated event, after this reviewer's mark or a conflicting one by somebody else. */
  onChange(review: Review, isOwn: boolean): void;
}

/** An event's marks so far, and the form for the next. What was typed stays if it cannot be saved. */
export function MarkForm({ caller, review, onChange }: MarkFormProps): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  const path = pathOf(review.event.event_id);

  async function save(submit: SubmitEvent): Promise<void> {
    submit.preventDefault();
    const form = submit.currentTarget as HTMLFormElement;
    const fields = Object.fromEntries(new FormData(form, submit.submitter));
    const seen = review.history.at(-1)?.marked_at ?? null;
    if (fields.author) remember('reviewer', String(fields.author));
    setBusy(true);
    try {
      const saved = await fetchAsReviewer<Review>(`${path}/marks`, {}, { ...fields, seen });
      for (const note of form.querySelectorAll('textarea')) note.value = '';
      setError(undefined);
      onChange(saved, true);
    } catch (failure) {
      if (failure instanceof ApiError && failure.status === 409)
        onChange(await fetchAsReviewer<Review>(path).catch(() => review), false);
      setError(failure as Error);
    } finally {
      setBusy(false);
    }
  }

  const status = error instanceof ApiError ? error.status : 0;
  return (
    <>
      <History {...review} />
      <form class="mark" aria-label={`Mark ${review.event.title}`} autocomplete="off" onSubmit={save}>
        <label>
          Public note, shown with the event
          <textarea name="note" rows={2} maxLength={LONGEST.note} />
        </label>
        <label>
          Private note, for reviewers only
          <textarea name="private_note" rows={2} maxLength={LONGEST.private_note} />
        </label>
        <div class="choices">
          {caller.name === null && (
            <label>
              Your name
              <input
                name="author"
                required
                maxLength={LONGEST.author}
                defaultValue={recall('reviewer')}
                // Enter would press the first button, which confirms.
                onKeyDown={(press) => press.key === 'Enter' && press.preventDefault()}
              />
            </label>
          )}
          {Object.entries(BUTTONS)
            .filter(([mark]) => mark !== 'none' || review.event.is_reviewed)
            .map(([mark, text]) => (
              <button name="mark" value={mark} disabled={isBusy}>
                {text}
              </button>
            ))}
          <span class="note">{consequenceOf(review)}</span>
        </div>
        {error && (
          <p class="error" role="alert">
            {error.message}. {status === 409 && 'Read that mark above, and press again if yours should replace it.'}
            {status === 401 && SIGN_IN.method === 'oidc' && (
              <a href={signInLink()} target="_blank">
                Sign in again in a new tab, then press again here
              </a>
            )}
          </p>
        )}
      </form>
    </>
  );
}

function OwnForm({ caller, review: first }: Omit<MarkFormProps, 'onChange'>): JSX.Element {
  const [review, setReview] = useState(first);
  return (
    <>
      <MarkForm caller={caller} review={review} onChange={setReview} />
      {review !== first && (
        <p class="note" role="status">
          The rest of this page is as it was before that mark. <a href="/review">Go to the queue</a>
        </p>
      )}
    </>
  );
}

/** The part of an event's page that only a reviewer sees. */
export function ReviewPanel({ event_id }: { readonly event_id: string }): JSX.Element | null {
  const state = useLoad(loadCaller);
  const caller = state && 'data' in state ? state.data : undefined;
  if (!caller?.is_reviewer) return null;
  return (
    <Section title="Review">
      <Loaded load={() => fetchAsReviewer<Review>(pathOf(event_id))}>
        {(review) => <OwnForm caller={caller} review={review} />}
      </Loaded>
    </Section>
  );
}
