import type { ComponentChildren, JSX } from 'preact';
import { groupBy, setOf } from '../../functions/platform/collections.js';
import type { Explanation, RuleMatch, Judgment } from '../../functions/queries/explanation.js';
import { explorerUrl } from '../../functions/queries/links.js';
import { apiHref, fetchJson, linkTo, siteLink } from '../api.js';
import type { DetailProps } from '../page.js';
import { Count, FAILED } from '../parts/counts.js';
import { Endpoints, HourControl, Places } from '../parts/endpoints.js';
import { VerdictTag } from '../parts/events.js';
import { Empty, Facts, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Network } from '../parts/names.js';
import { Requests } from '../parts/requests.js';
import { Table, type TableProps } from '../parts/table.js';
import { bounds, HOUR } from '../period.js';
import { countryName, networkName, readableTime } from '../words.js';

/** What Web Connectivity calls the ways in which it finds a site blocked. */
const PROBE_VERDICTS: Readonly<Record<string, string>> = {
  false: 'No anomaly',
  dns: 'Anomaly in DNS',
  tcp_ip: 'Anomaly in TCP',
  'http-failure': 'Anomaly: the request failed',
  'http-diff': 'Anomaly: the page differs',
};

/** One row for the endpoints of a layer that met the same failure and the same rules. */
function findingRow(alike: readonly RuleMatch[]): ComponentChildren[] {
  const [
    {
      layer,
      failure,
      rules: [winner, ...others],
    },
  ] = alike as [RuleMatch];
  const fingerprints = setOf(alike.flatMap((finding) => finding.fingerprints));
  return [
    `${layer.toUpperCase()} ${failure}`,
    <Places of={`${layer} ${winner?.id}`} places={alike} />,
    <>
      <code>{winner?.id}</code>
      <div>{winner?.description}</div>
      {fingerprints.length > 0 && <div class="note">Fingerprints: {fingerprints.join(', ')}</div>}
    </>,
    others.map(({ id, description }) => (
      <div>
        <code title={description}>{id}</code>
      </div>
    )),
  ];
}

/** The rules that fired on each endpoint or, for a row that has none, the scores of its layers. */
function rulesTable({ findings, layers }: Judgment): Pick<TableProps, 'head' | 'rows'> {
  const groups = groupBy(findings, ({ layer, failure, rules }) => JSON.stringify([layer, failure, rules]));
  if (groups.size > 0)
    return { head: ['Step', 'Endpoint', 'Deciding rule', 'Also matched'], rows: [...groups.values()].map(findingRow) };
  return {
    head: ['Step', 'Failure', 'Top rule', 'Scores'],
    rows: layers.map(({ layer, failure, rule, blocked, down, ok }) => [
      layer.toUpperCase(),
      failure,
      <code>{rule.id}</code>,
      `blocked ${blocked}, down ${down}, ok ${ok}`,
    ]),
  };
}

function JudgmentSection({ judgment }: { readonly judgment: Judgment }): JSX.Element {
  const { target, earlier, rule_set, fingerprints_snapshot } = judgment;
  return (
    <Section
      title={`Rules that fired for ${target}`}
      note={
        rule_set
          ? `Rule set ${rule_set}; fingerprints ${fingerprints_snapshot || 'not loaded'}.`
          : 'This row was imported, so its verdict comes from its scores alone.'
      }
    >
      <Table label={`Rules for ${target}`} {...rulesTable(judgment)} />
      {earlier.map((old) => (
        <p class="note">
          Earlier verdict: {old.verdict} {old.mechanism}, by rule set {old.rule_set || 'none'} and fingerprints{' '}
          {old.fingerprints_snapshot || 'none'}.
        </p>
      ))}
    </Section>
  );
}

function Verdict({
  judgment,
  measurement,
}: {
  readonly judgment: Judgment;
  readonly measurement: Explanation;
}): JSX.Element {
  const { target, verdict, reason, cell } = judgment;
  const { probe_cc, probe_asn } = measurement;
  const from = Math.floor(Date.parse(measurement.measurement_start_time) / HOUR) * HOUR;
  const of = { target, probe_cc, probe_asn, ...bounds({ from, to: from + HOUR }) };
  return (
    <p class="lede">
      <VerdictTag verdict={verdict} /> <a href={siteLink(target, { probe_cc })}>{target}</a>. {reason}{' '}
      <span class="note">
        Measurements of it on this network in this hour: <Count n={cell.n_measurements} of={of} />. With signs of
        interference: <Count n={cell.n_blocked} of={{ ...of, ...FAILED }} />.
      </span>
    </p>
  );
}

function probeVerdict({ vantage, test_name }: Explanation): string {
  const said = vantage?.probe_analysis;
  if (said) return Object.hasOwn(PROBE_VERDICTS, said) ? String(PROBE_VERDICTS[said]) : said;
  return vantage && test_name === 'web_connectivity' ? 'None given' : '';
}

function MeasurementView(explanation: Explanation): JSX.Element {
  const { measurement_uid, input, test_name, probe_cc, probe_asn, judgments, vantage } = explanation;
  const explorer = explorerUrl(measurement_uid);
  return (
    <>
      <Heading kicker="Measurement" title={input || test_name}>
        {judgments.map((judgment) => (
          <Verdict judgment={judgment} measurement={explanation} />
        ))}
        {explanation.control_remark && <p>{explanation.control_remark}</p>}
        {explanation.remark && <Empty>{explanation.remark}</Empty>}
        {explanation.tampering?.details.map((detail) => (
          <p class="note">{detail}</p>
        ))}
      </Heading>
      <Facts
        items={{
          Started: readableTime(explanation.measurement_start_time),
          Country: <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>,
          Network: <Network asn={probe_asn} name={vantage?.probe_as_org_name} query={{ probe_cc }} />,
          'DNS resolver': vantage?.resolver_asn ? networkName(vantage.resolver_asn, vantage.resolver_as_org_name) : '',
          Test: `${test_name} ${explanation.test_version}`,
          Software: `${explanation.software_name} ${explanation.software_version}`.trim(),
          'The probe’s own verdict': probeVerdict(explanation),
          'Raw data': (
            <span class="links">
              <a href={apiHref('raw_measurement', { measurement_uid })}>As uploaded</a>
              {explorer && <a href={explorer}>OONI Explorer</a>}
              <a href={apiHref(explanation.endpoints.length > 0 ? 'observations' : 'analysis', { measurement_uid })}>
                Our rows
              </a>
            </span>
          ),
        }}
      />
      <Requests {...explanation} />
      <Endpoints {...explanation} />
      <HourControl {...explanation} />
      {judgments.map((judgment) => (
        <JudgmentSection judgment={judgment} />
      ))}
      <p class="note">{measurement_uid}</p>
    </>
  );
}

export default function MeasurementPage({ name: measurement_uid }: DetailProps): JSX.Element {
  // The route's schema leaves the rows untyped, so the type comes from the query behind it.
  const url = apiHref('measurements/{measurement_uid}/explanation', { measurement_uid });
  return (
    <Loaded isPage load={() => fetchJson<Explanation>(url)}>
      {(explanation) => <MeasurementView {...explanation} />}
    </Loaded>
  );
}
