import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Review, ReviewQueue } from '../../functions/api/review/routes.js';
import { ACCUSING_KINDS } from '../../rules/event-kinds.js';
import { href, linkTo, parameter, parameters, withParameters } from '../api.js';
import type { MenuEntry } from '../page.js';
import { EventTags } from '../parts/events.js';
import { CountrySelect, Filters, Select, TextField } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { MarkForm } from '../parts/review.js';
import { ReviewEvidence } from '../parts/review-evidence.js';
import { SignedIn, SignOut } from '../parts/sign-in.js';
import { fetchAsReviewer, type Caller } from '../session.js';
import { counted, KIND_WORDS, readableTime } from '../words.js';

export const menu: MenuEntry = { title: 'Review', position: 90, needsSignIn: true };

interface ItemProps {
  readonly caller: Caller;
  readonly review: Review;
  readonly isOpen: boolean;
  open(): void;
  onChange(review: Review, isOwn: boolean): void;
}

function Item({ caller, review, isOpen, open, onChange }: ItemProps): JSX.Element {
  const { event, history } = review;
  const wasDoubted = event.is_reviewed && event.detected_kind !== 'suspected' && history.at(-1)?.kind === 'suspected';
  return (
    <li aria-current={isOpen}>
      <p class="kicker">
        <time dateTime={event.started_at}>{readableTime(event.started_at)}</time> <EventTags event={event} />
      </p>
      <a class="headline" href={linkTo('events', event.event_id)}>
        {event.title}
      </a>{' '}
      {isOpen ? (
        <>
          <p>{event.sentence}</p>
          <p class="note">{event.evidence}</p>
          {wasDoubted && <p class="error">It was only suspected when it was marked. Further data has borne it out.</p>}
          <ReviewEvidence event={event} />
          <MarkForm {...{ caller, review, onChange }} />
        </>
      ) : (
        <button type="button" class="link" aria-label={`Review ${event.title}`} onClick={open}>
          {event.is_reviewed ? 'Review again' : 'Review'}
        </button>
      )}
    </li>
  );
}

/**
 * One event is expanded at a time, and marking it expands the next. Marked events stay on the page, so that a mistake
 * can be corrected.
 */
function Queue({ caller, n_waiting, results }: ReviewQueue & { readonly caller: Caller }): JSX.Element {
  const [changed, setChanged] = useState<Readonly<Record<number, Review>>>({});
  const [opened, setOpened] = useState(0);
  const isDone = (index: number, all = changed): boolean => all[index]?.event.is_reviewed ?? false;
  const done = results.filter((_, index) => isDone(index)).length;
  const offset = Number(parameter('offset') ?? 0);

  function change(index: number, review: Review, isOwn: boolean): void {
    const all = { ...changed, [index]: review };
    setChanged(all);
    if (!isOwn || !review.event.is_reviewed) return;
    const waiting = [...results.keys()].filter((each) => !isDone(each, all));
    setOpened(waiting.find((each) => each > index) ?? waiting[0] ?? -1);
    requestAnimationFrame(() => document.querySelector('.queue [aria-current=true]')?.scrollIntoView());
  }

  return (
    <>
      <p class="lede" role="status">
        {n_waiting > done ? `${counted(n_waiting - done, 'event')} to review.` : 'Nothing is waiting for review.'}
      </p>
      <ol class="queue">
        {results.map((review, index) => (
          <Item
            key={review.event.event_id}
            caller={caller}
            review={changed[index] ?? review}
            isOpen={index === opened}
            open={() => setOpened(index)}
            onChange={(saved, isOwn) => change(index, saved, isOwn)}
          />
        ))}
      </ol>
      <nav class="pager" aria-label="Pages">
        {offset > 0 && <a href={withParameters({ offset: undefined })}>← The gravest</a>}
        {offset + results.length < n_waiting && (
          <a href={withParameters({ offset: offset + results.length - done || undefined })}>The next →</a>
        )}
      </nav>
    </>
  );
}

async function downloadLabels(): Promise<void> {
  const text = JSON.stringify(await fetchAsReviewer('labels'), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'event-labels.json' }).click();
  URL.revokeObjectURL(href);
}

function Reviewing({ caller }: { readonly caller: Caller }): JSX.Element {
  const kinds = ACCUSING_KINDS.map((kind) => [kind, KIND_WORDS[kind] ?? kind] as const);
  const asked = parameters('probe_cc', 'kind', 'target', 'category', 'probe_asn', 'since', 'until', 'offset');
  return (
    <>
      <Heading title="Review queue">
        <p class="note">
          What nobody has reviewed, the gravest first. {caller.name && `You are signed in as ${caller.name}.`}{' '}
          <SignOut />
        </p>
      </Heading>
      {caller.is_reviewer ? (
        <>
          <Filters>
            <CountrySelect />
            <TextField label="Site or app" name="target" hint="All" />
            <Select
              label="Kind"
              name="kind"
              options={[['', 'All that accuse'], ...kinds, ['all', 'Outages and faults too']]}
            />
          </Filters>
          <Loaded load={() => fetchAsReviewer<ReviewQueue>('queue', asked)}>
            {(queue) => <Queue caller={caller} {...queue} />}
          </Loaded>
          <p class="downloads">
            <a href={href('/', { mark: 'unsure', kind: 'all' })}>Events of which a reviewer was unsure</a>
            <button type="button" class="link" onClick={downloadLabels}>
              Download all marks as labels
            </button>
          </p>
        </>
      ) : (
        <Empty>
          Your link only reads. To mark events, run <code>oonipipe serve --review</code>.
        </Empty>
      )}
    </>
  );
}

export default function ReviewPage(): JSX.Element {
  return <SignedIn reason="Only reviewers can mark events.">{(caller) => <Reviewing caller={caller} />}</SignedIn>;
}
