import type { JSX } from 'preact';
import { MIDDLEBOX_TESTS } from '../../functions/platform/nettest-names.js';
import { get, href, linkTo, parameter, type Query, type Reply } from '../api.js';
import { bounds, validRangeInUrl } from '../period.js';
import { counted, countryName, readableTime } from '../words.js';
import { CsvLinks, fileName } from './downloads.js';
import { Pager } from './forms.js';
import { Empty } from './layout.js';
import { Loaded, useLoad } from './loaded.js';
import { Network } from './names.js';
import { Table } from './table.js';

const PAGE = 50;

/** The `test_name` with which the measurements page lists both middlebox tests. */
export const ANY_MIDDLEBOX = 'middlebox';

/**
 * Links to the middlebox tests of a country or network, if it has any. They get no verdict, so the charts and tables
 * omit them.
 */
export function MiddleboxLink({ of }: { readonly of: Query }): JSX.Element | null {
  const query = (): Query => ({ ...of, ...bounds(validRangeInUrl()) });
  const state = useLoad(() => get('middleboxes', { ...query(), limit: 1 }));
  // A wrong filter is reported by the page's form.
  if (!state || !('data' in state) || state.data.metadata.count === 0) return null;
  return (
    <p class="note">
      Middlebox tests get no verdict, and are listed apart:{' '}
      <a href={href('/measurements', { ...query(), test_name: ANY_MIDDLEBOX })}>
        {counted(state.data.metadata.count, 'test')}
      </a>
    </p>
  );
}

export const isMiddlebox = (test = ''): boolean => [ANY_MIDDLEBOX, ...MIDDLEBOX_TESTS].includes(test);

function queryOf(): Query {
  const test = parameter('test_name');
  return {
    probe_cc: parameter('probe_cc'),
    probe_asn: parameter('probe_asn'),
    test_name: test === ANY_MIDDLEBOX ? undefined : test,
    ...bounds(validRangeInUrl()),
  };
}

export function MiddleboxList(): JSX.Element {
  const load = (): Promise<Reply<'middleboxes'>> =>
    get('middleboxes', { ...queryOf(), limit: PAGE, offset: parameter('offset') });
  return (
    <Loaded load={load}>
      {({ results, metadata }) =>
        metadata.count === 0 ? (
          <Empty>No middlebox test matches.</Empty>
        ) : (
          <>
            <p class="totals">
              <strong>{counted(metadata.count, 'measurement')}</strong>. These tests look for a device that changes
              traffic, which need not be a censor.
            </p>
            <Table
              label="Middlebox tests"
              head={['Started', 'Found', 'Test', 'Country', 'Network']}
              rows={results.map(({ tampering, probe_cc, ...row }) => [
                <a href={linkTo('measurements', row.measurement_uid)}>
                  <time>{readableTime(row.measurement_start_time)}</time>
                </a>,
                tampering ? (
                  <span class="tag impaired">Tampering</span>
                ) : tampering === null ? (
                  'Could not tell'
                ) : (
                  'No tampering'
                ),
                row.test_name.replaceAll('_', ' '),
                countryName(probe_cc),
                <Network asn={row.probe_asn} name={row.probe_as_org_name} query={{ probe_cc }} />,
              ])}
            />
            <Pager {...metadata} />
            <CsvLinks
              path="middleboxes"
              query={queryOf()}
              total={metadata.count}
              name={fileName('middleboxes', Object.values(queryOf()))}
              label="These measurements"
            />
          </>
        )
      }
    </Loaded>
  );
}
