import type { JSX } from 'preact';
import { get, parameter, type Reply } from '../api.js';
import type { MenuEntry } from '../page.js';
import { Filters, TextField } from '../parts/forms.js';
import { Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Network } from '../parts/names.js';
import { UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { networkName, number } from '../words.js';

export const menu: MenuEntry = { title: 'Networks', position: 30 };

const SHOWN = 50;
const MAX_LISTED = 1000;

export default function NetworkList(): JSX.Element {
  const q = (parameter('q') ?? '').toLowerCase();
  function tableOf({ results }: Reply<'/api/_/networks'>): JSX.Element {
    const found = results
      .filter(({ probe_asn, org_name }) => networkName(probe_asn, org_name).toLowerCase().includes(q))
      .sort((a, b) => b.cnt - a.cnt);
    const rows = found
      .slice(0, MAX_LISTED)
      .map(({ probe_asn, org_name, cnt }) => [<Network asn={probe_asn} name={org_name} />, number(cnt)]);
    return (
      <UnlessEmpty>
        <Table
          label="Networks"
          head={['Network', 'Measurements of any test and time']}
          rows={rows}
          initialRows={SHOWN}
          empty="No measured network has that in its name or number."
        />
        {found.length > rows.length && <p class="note">Search for the others of these {number(found.length)}.</p>}
      </UnlessEmpty>
    );
  }
  return (
    <>
      <Heading title="Networks">
        <p class="lede">The providers on which volunteers measured, the most measured first.</p>
      </Heading>
      <Filters>
        <TextField label="Name or number" name="q" />
      </Filters>
      <Loaded load={() => get('/api/_/networks')}>{tableOf}</Loaded>
    </>
  );
}
