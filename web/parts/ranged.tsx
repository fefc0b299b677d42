import type { ComponentChildren, JSX } from 'preact';
import { get, type Query, withParameters } from '../api.js';
import { bounds, chosenSpan, latestSpan, type Span, spanOf, spanText, rangeInUrl } from '../period.js';
import { Filters } from './forms.js';
import { Empty, type Parent } from './layout.js';
import { Loaded } from './loaded.js';

/** Shows its children or, if the database is empty, instructions for loading data. */
export function UnlessEmpty({ children }: Parent): JSX.Element {
  return (
    <Loaded load={latestSpan}>
      {(span) =>
        span ? (
          children
        ) : (
          <div class="empty">
            <p>
              <strong>No measurements have been loaded yet.</strong> Stop this server, load some, and start it again:
            </p>
            <pre>
              {'oonipipe reference update\noonipipe run FILE_OR_FOLDER\n'}
              {'oonipipe run --archive --from 2026-01-18 --to 2026-01-19 --cc UG'}
            </pre>
            <p>
              Give each the same <code>--data</code> as the server. <code>oonipipe demo</code> makes data to try it on.
              On AWS, the first hourly run or <code>oonipipe backfill</code> loads it.{' '}
              <a href="/operations">Operations</a> shows what was read or refused.
            </p>
          </div>
        )
      }
    </Loaded>
  );
}

interface NothingHereProps extends Parent {
  /** All of the view's filters except its dates, used to find the days that have matching data. */
  readonly of: Query;
  readonly span: Span;
}

/** Says that the range has no data, and links to the days that do. */
export function NothingHere({ of, span, children }: NothingHereProps): JSX.Element {
  return (
    <Loaded load={() => get('extent', of)}>
      {({ since, until, oldest }) => {
        const latest = since && until ? spanOf({ since, until }) : undefined;
        if (!latest || !oldest || (Date.parse(oldest) >= span.from && latest.to <= span.to))
          return (
            <UnlessEmpty>
              <Empty>
                {children} There is no data for this choice on any day, which says nothing about censorship.
              </Empty>
            </UnlessEmpty>
          );
        return (
          <Empty>
            {children} The data for this choice is of {spanText({ from: Date.parse(oldest), to: latest.to })}.{' '}
            <a href={withParameters({ ...bounds(latest), offset: undefined })}>Show its latest days</a>
          </Empty>
        );
      }}
    </Loaded>
  );
}

/** Says that the range leaves out days with data, if it does. */
export function OtherDays({ of, span }: NothingHereProps): JSX.Element {
  return (
    <Loaded load={() => get('extent', of)}>
      {({ until, oldest }) => {
        const all = until && oldest ? spanOf({ since: oldest, until }) : span;
        if (all.from >= span.from && all.to <= span.to) return null;
        return (
          <p class="note">
            There is data on other days too.{' '}
            <a href={withParameters({ ...bounds(all), offset: undefined })}>Show all of {spanText(all)}</a>
          </p>
        );
      }}
    </Loaded>
  );
}

interface RangedProps {
  /** The range to show if the address has none. Undefined if there is no data. */
  fallback(): Promise<Span | undefined>;
  /** The form's other fields. */
  readonly fields?: ComponentChildren;
  /** Shown alone if there is no data for this page. */
  readonly none?: ComponentChildren;
  children(span: Span): ComponentChildren;
}

/**
 * A filter form with a date range, and the content for that range. An invalid URL shows its error below the form, where
 * it can be corrected.
 */
export function Ranged({ fallback, fields, none, children }: RangedProps): JSX.Element {
  return (
    <Loaded
      load={() => fallback().then((span) => span && chosenSpan(span))}
      aboveError={<Filters span={rangeInUrl()}>{fields}</Filters>}
    >
      {(span) =>
        span ? (
          <>
            <Filters span={span}>{fields}</Filters>
            {children(span)}
          </>
        ) : (
          <UnlessEmpty>{none}</UnlessEmpty>
        )
      }
    </Loaded>
  );
}
