import type { JSX } from 'preact';
import { nameIn } from '../../functions/queries/typed-names.js';
import { get, parameters, siteLink } from '../api.js';
import { Empty } from './layout.js';
import { Loaded } from './loaded.js';
import { UnlessEmpty } from './ranged.js';
import { Table } from './table.js';

/** The measured sites and apps that a search finds, or the most measured if there is no search. */
export function SiteMatches({ q }: { readonly q: string | undefined }): JSX.Element {
  return (
    <Loaded load={() => get('sites', { q: q && nameIn(q) })}>
      {({ results }) =>
        results.length === 0 ? (
          <UnlessEmpty>
            <Empty>
              Nothing with “{nameIn(q ?? '')}” in its name has been measured. <a href="/sites">Search</a> for a shorter
              part of the name.
            </Empty>
          </UnlessEmpty>
        ) : (
          <Table
            label="Sites"
            head={['Site or app', 'Measured as']}
            rows={results.map(({ site, targets }) => [
              <a href={siteLink(site, parameters('probe_cc', 'since', 'until'))}>{site}</a>,
              targets.join(', '),
            ])}
          />
        )
      }
    </Loaded>
  );
}
