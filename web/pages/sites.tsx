import type { JSX } from 'preact';
import { parameter } from '../api.js';
import type { MenuEntry } from '../page.js';
import { Filters, TextField } from '../parts/forms.js';
import { Heading } from '../parts/layout.js';
import { SiteMatches } from '../parts/site-matches.js';

export const menu: MenuEntry = { title: 'Sites', position: 40 };

export default function SiteSearch(): JSX.Element {
  const q = parameter('q');
  return (
    <>
      <Heading title="Sites and apps">
        <p class="lede">A site is all the hostnames of one service. {!q && 'These are the most measured.'}</p>
      </Heading>
      <Filters>
        <TextField label="Name or URL" name="q" />
      </Filters>
      <SiteMatches q={q} />
    </>
  );
}
