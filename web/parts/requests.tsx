import type { JSX } from 'preact';
import type { Explanation } from '../../functions/queries/explanation.js';
import type { ControlRow, Endpoint } from '../../functions/queries/explanation-rows.js';
import { finalPageOf, requestsOf } from '../pairing.js';
import { bodySize, readableTitle } from '../words.js';
import { Section } from './layout.js';
import { type Step, step, Steps } from './steps.js';
import { Table } from './table.js';

const REQUESTS_SHOWN = 12;

/** The scopes of fingerprints that are not of a blockpage. */
const HARMLESS: Readonly<Record<string, string>> = {
  fp: 'a known page that is no blockpage',
  injb: 'text that a network adds without blocking',
  vbw: 'a phrase that proves nothing alone',
};

function pageSteps(row: Endpoint | ControlRow): Step[] {
  const { http_response_status_code: status, http_title: title } = row;
  const page =
    status !== null && status > 0 && `${status}, ${bodySize(row)}${title ? `, “${readableTitle(title)}”` : ''}`;
  return step('HTTP', row.http_failure, page);
}

/**
 * A match is shown as a failure only if the fingerprint is a blockpage's and the measurement was judged blocked at
 * HTTP.
 */
function fingerprintSteps({ http_fingerprints }: Endpoint, { fingerprints, judgments }: Explanation): Step[] {
  const isBlockpage = judgments.some(({ layers }) =>
    layers.some(({ layer, class: outcome }) => layer === 'http' && outcome === 'blocked'),
  );
  return http_fingerprints.map((name) => {
    const harmless = HARMLESS[fingerprints.find((each) => each.name === name)?.scope ?? ''];
    return { name: 'Matches', text: harmless ? `${name}, ${harmless}` : name, isFailure: isBlockpage && !harmless };
  });
}

/**
 * The probe's HTTP requests. The control reports only its final page, which is shown beside the probe's last request.
 */
export function Requests(explanation: Explanation): JSX.Element | null {
  const requests = requestsOf(explanation.endpoints);
  const final = finalPageOf(explanation.control);
  const hasControl = explanation.control.length > 0;
  const depth = requests.at(-1)?.redirect_depth;
  const rows = requests.map((row) => [
    row.http_request_url,
    <Steps
      steps={[
        ...pageSteps(row),
        ...step('Location', null, row.http_response_header_location),
        ...fingerprintSteps(row, explanation),
      ]}
    />,
    <Steps
      steps={final && row.redirect_depth === depth ? pageSteps(final) : []}
      otherwise={final ? 'It tells only of the last page' : 'Not tried'}
    />,
  ]);
  if (final && rows.length === 0)
    rows.push([
      final.http_request_url,
      <Steps steps={[]} otherwise="It did not get this far" />,
      <Steps steps={pageSteps(final)} />,
    ]);
  if (rows.length === 0) return null;
  const columns = hasControl ? 3 : 2;
  return (
    <Section title="Pages fetched">
      <Table
        label="Pages fetched"
        head={['Request', 'The probe saw', 'The control saw'].slice(0, columns)}
        rows={rows.map((row) => row.slice(0, columns))}
        initialRows={REQUESTS_SHOWN}
      />
    </Section>
  );
}
