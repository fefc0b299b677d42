import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { CENSORSHIP_KINDS } from '../functions/queries/events-kinds.js';
import type { Verdict } from '../rules/verdicts.js';
import { ApiError, type Event, useLoad } from './api.js';
import { iso, type Span } from './period.js';
import { categoryName, KIND_WORDS, readableTime, VERDICT_WORDS } from './words.js';

interface Parent {
  readonly children?: ComponentChildren;
}

export const linkTo = (section: string, name: string): string => `/${section}/${encodeURIComponent(name)}`;

export function Heading({
  kicker,
  title,
  children,
}: Parent & { readonly kicker?: ComponentChildren; readonly title: string }): JSX.Element {
  useEffect(() => void (document.title = `${title} · oonipipe`), [title]);
  return (
    <header class="heading">
      {kicker && <p class="kicker">{kicker}</p>}
      <h1>{title}</h1>
      {children}
    </header>
  );
}

export function Section({
  title,
  note,
  children,
}: Parent & { readonly title: string; readonly note?: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

interface LoadedProps<Data> {
  load(): Promise<Data>;
  /** Whether it stands for the whole page, whose heading an error must then supply. */
  readonly isPage?: boolean;
  children(data: Data): ComponentChildren;
}

/** Shows what was loaded, or that it is loading, or why it could not be. One part's failure leaves the others. */
export function Loaded<Data>({ load, isPage, children }: LoadedProps<Data>): JSX.Element {
  const state = useLoad(load);
  if (!state)
    return (
      <p class="loading" role="status">
        Loading…
      </p>
    );
  if ('data' in state) return <>{children(state.data)}</>;
  const status = state.error instanceof ApiError ? state.error.status : 422;
  return (
    <>
      {isPage && <Heading title={status === 404 ? 'Not found' : 'This page could not be shown'} />}
      <p class="error" role="alert">
        {state.error.message}.{' '}
        {status === 404 ? (
          <a href="/">See all events</a>
        ) : (
          <a href={status === 422 ? location.pathname : location.href}>
            {status === 422 ? 'Clear the filters' : 'Try again'}
          </a>
        )}
      </p>
    </>
  );
}

export interface TableProps {
  /** What it holds, for those who cannot see its heading. */
  readonly label: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** Shown in its place if it has no rows. */
  readonly empty?: string;
}

/** It scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, head, rows, empty = 'Nothing to show.' }: TableProps): JSX.Element {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="scroll" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Facts({ items }: { readonly items: Readonly<Record<string, ComponentChildren>> }): JSX.Element {
  const shown = Object.entries(items).filter(([, value]) => value !== '' && value != null);
  return (
    <dl class="facts">
      {shown.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function VerdictTag({ verdict }: { readonly verdict: Verdict }): JSX.Element {
  return <span class={`tag ${verdict}`}>{VERDICT_WORDS[verdict]}</span>;
}

export function EventTags({ event }: { readonly event: Event }): JSX.Element {
  const isCensorship = CENSORSHIP_KINDS.includes(event.kind);
  return (
    <>
      <span class={`tag ${isCensorship && event.status === 'ongoing' ? 'blocked' : 'insufficient'}`}>
        {KIND_WORDS[event.kind] ?? event.kind} · {event.status}
      </span>{' '}
      {event.mark && (
        <span class="tag down">{event.mark === 'false' ? 'Marked false' : 'Confirmed'} by an operator</span>
      )}
    </>
  );
}

export function EventList({ events }: { readonly events: readonly Event[] }): JSX.Element {
  return (
    <ol class="events">
      {events.map((event) => (
        <li>
          <div class="when">
            <time dateTime={event.started_at}>{readableTime(event.started_at)}</time>
            <EventTags event={event} />
          </div>
          <div>
            <a class="headline" href={linkTo('events', event.event_id)}>
              {event.title}
            </a>
            <p>{event.sentence}</p>
            <p class="note">{[`Confidence ${event.confidence}`, ...event.categories.map(categoryName)].join(' · ')}</p>
          </div>
        </li>
      ))}
    </ol>
  );
}

export function Select({
  label,
  name,
  value,
  options,
}: {
  readonly label: string;
  readonly name: string;
  readonly value: string | undefined;
  readonly options: readonly (readonly [string, string])[];
}): JSX.Element {
  return (
    <label>
      {label}
      <select name={name}>
        {options.map(([key, text]) => (
          <option value={key} selected={key === (value ?? '')}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function DateField({
  label,
  name,
  value,
}: {
  readonly label: string;
  readonly name: string;
  readonly value: string | undefined;
}): JSX.Element {
  return (
    <label>
      {label}
      <input type="date" name={name} defaultValue={value?.slice(0, 10)} />
    </label>
  );
}

/** Its fields become the page's address, so a filtered view can be shared. */
export function Filters({ span, children }: Parent & { readonly span?: Span }): JSX.Element {
  return (
    <form class="filters">
      {children}
      {span && <DateField label="From" name="since" value={iso(span.from)} />}
      {span && <DateField label="Before" name="until" value={iso(span.to + 86_399_000)} />}
      <button>Show</button>
    </form>
  );
}

export function Pager({
  offset,
  limit,
  next_url,
}: {
  readonly offset: number;
  readonly limit: number;
  readonly next_url: string | null;
}): JSX.Element | null {
  function at(start: number): string {
    const query = new URLSearchParams(location.search);
    query.set('offset', String(Math.max(0, start)));
    return `?${query}`;
  }
  if (offset === 0 && !next_url) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {offset > 0 && <a href={at(offset - limit)}>← Newer</a>}
      {next_url && <a href={at(offset + limit)}>Older →</a>}
    </nav>
  );
}
