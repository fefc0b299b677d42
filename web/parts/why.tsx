import type { JSX } from 'preact';
import { whyTables } from '../../functions/queries/claims/why.js';
import { get, linkTo } from '../api.js';
import { Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

interface WhyProps {
  readonly probe_cc: string;
  readonly site: string;
  /** In milliseconds. The panel is about the hour that ends then. */
  readonly until: number;
  readonly title: string;
  /** The event whose page it is on. Default: none. */
  readonly event_id?: string;
}

/** Shows the votes, baseline and scopes that the detector evaluated, and its conclusion in one sentence. */
export function WhyPanel({ probe_cc, site, until, title, event_id }: WhyProps): JSX.Element {
  return (
    <Section title={title}>
      <Loaded load={() => get('why', { probe_cc, site, at: new Date(until - 1000).toISOString() })}>
        {(why) => (
          <>
            {whyTables(why).map(({ label, note, head, rows }) => (
              <>
                <p class="evidence">{note}</p>
                <Table label={label} head={head} rows={rows} initialRows={6} />
              </>
            ))}
            <p class="why">
              <strong>{why.sentence}</strong>{' '}
              {why.block && why.block.event_id !== event_id && (
                <a href={linkTo('events', why.block.event_id)}>See the event</a>
              )}
            </p>
          </>
        )}
      </Loaded>
    </Section>
  );
}
