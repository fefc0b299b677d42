import type { JSX } from 'preact';
import { isExactName, nameIn } from '../../functions/queries/typed-names.js';
import { get, networkLink, parameters, type Query, withParameters } from '../api.js';
import { networkName, shortList } from '../words.js';
import { Loaded } from './loaded.js';

const MAX_OFFERS = 5;

interface NetworkProps {
  readonly asn: number;
  readonly name?: string;
  /** The country and the dates that its page should keep. */
  readonly query?: Query;
}

export function Network({ asn, name, query }: NetworkProps): JSX.Element {
  return <a href={networkLink(asn, query)}>{networkName(asn, name)}</a>;
}

function ResolvedName({ field, typed }: { readonly field: string; readonly typed: string }): JSX.Element {
  const name = nameIn(typed);
  const instead = (site: string): string =>
    withParameters({
      [field]: parameters(field)[field]?.map((each) => (each === typed ? site : each)),
      offset: undefined,
    });
  return (
    <Loaded load={() => get('sites', { q: name })}>
      {({ results }) => {
        const meant = results.filter(({ is_meant }) => is_meant).map(({ site }) => site);
        if (meant.length > 0)
          return isExactName(name) ? null : (
            <p class="note">
              “{typed}” stands for {shortList(meant, 10)}.
            </p>
          );
        return (
          <p class="note">
            Nothing has been measured under the name “{name}”. {results.length > 0 && 'Did you mean: '}
            <span class="links">
              {results.slice(0, MAX_OFFERS).map(({ site }) => (
                <a href={instead(site)}>{site}</a>
              ))}
            </span>
          </p>
        );
      }}
    </Loaded>
  );
}

/** Says which sites each search word in a filter resolved to, and suggests sites for a name that was never measured. */
export function ResolvedSiteNames({ field }: { readonly field: string }): JSX.Element {
  return (
    <>
      {parameters(field)[field]?.map((typed) => (
        <ResolvedName field={field} typed={typed} />
      ))}
    </>
  );
}
