import { sumBy } from 'es-toolkit';
import type { JSX } from 'preact';
import { get, parameter, type Query, withParameters } from '../api.js';
import { bounds, validRangeInUrl } from '../period.js';
import { number } from '../words.js';
import { CsvLinks } from './downloads.js';
import { Pager } from './forms.js';
import { Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

const PAGE = 100;
const ROWS_SHOWN = 20;

export function RejectSection(): JSX.Element {
  const cause = parameter('cause');
  const query = (): Query => ({ cause, ...bounds(validRangeInUrl()) });
  const note = (parameter('since') ?? parameter('until')) ? 'Of what arrived in these days.' : 'Of any time.';
  return (
    <Section title="Rejected input" note={note}>
      <Loaded load={() => get('status/rejects', { ...query(), limit: PAGE, offset: parameter('offset') })}>
        {({ results, metadata, causes }) => (
          <>
            <p class="links">
              {Object.entries(causes).map(([name, n]) => (
                <a href={withParameters({ cause: name, offset: undefined })} aria-current={name === cause}>
                  {name}: {number(n)}
                </a>
              ))}
              {cause && <a href={withParameters({ cause: undefined, offset: undefined })}>All causes</a>}
            </p>
            <Table
              label="Rejected input"
              head={['File', 'Line', 'Cause']}
              rows={results.map((row) => [
                <span class="file">
                  {row.file}
                  {row.member && <div class="note">{row.member}</div>}
                </span>,
                number(row.line),
                <>
                  {row.detail}
                  <div class="note">{row.cause}</div>
                </>,
              ])}
              empty="Nothing was rejected."
              initialRows={ROWS_SHOWN}
            />
            <Pager {...metadata} />
            <CsvLinks
              path="status/rejects"
              query={query()}
              total={cause ? (causes[cause] ?? 0) : sumBy(Object.values(causes), Number)}
              name="rejected"
              label="Rejected input"
            />
          </>
        )}
      </Loaded>
    </Section>
  );
}
