import type { ComponentChildren, JSX } from 'preact';
import type { Explanation, Finding, Judgment } from '../../functions/queries/explanation.js';
import { siteOf } from '../../rules/targets.js';
import { apiHref, get, linkTo } from '../api.js';
import { EndpointTable } from '../parts/endpoints.js';
import { VerdictTag } from '../parts/events.js';
import { Empty, Facts, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table, type TableProps } from '../parts/table.js';
import { countryName, placeOf, readableTime, VERDICT_WORDS } from '../words.js';

function findingRow({ layer, hostname, address, port, failure, rules, fingerprints }: Finding): ComponentChildren[] {
  const [winner, ...others] = rules;
  return [
    layer.toUpperCase(),
    <>
      {hostname}
      <div class="note">
        {placeOf(address, port)} {failure}
      </div>
    </>,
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
  if (findings.length > 0)
    return { head: ['Layer', 'Endpoint', 'Deciding rule', 'Also matched'], rows: findings.map(findingRow) };
  return {
    head: ['Layer', 'Failure', 'Top rule', 'Scores'],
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

function MeasurementView(explanation: Explanation): JSX.Element {
  const { measurement_uid, input, test_name, probe_cc, probe_asn, judgments } = explanation;
  return (
    <>
      <Heading kicker="Measurement" title={input || test_name}>
        {judgments.map(({ target, verdict, reason, cell }) => (
          <p class="lede">
            <VerdictTag verdict={verdict} /> <a href={linkTo('sites', siteOf(target))}>{target}</a>. {reason}{' '}
            <span class="note">
              On this network in this hour, {cell.n_blocked} of {cell.n_conclusive} conclusive measurements met
              interference. Together: {VERDICT_WORDS[cell.verdict].toLowerCase()}.
            </span>
          </p>
        ))}
        {explanation.remark && <Empty>{explanation.remark}</Empty>}
        {explanation.tampering?.details.map((detail) => (
          <p class="note">{detail}</p>
        ))}
      </Heading>
      <Facts
        items={{
          Started: readableTime(explanation.measurement_start_time),
          Country: <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>,
          Network: `AS${probe_asn}`,
          Test: `${test_name} ${explanation.test_version}`,
          Software: `${explanation.software_name} ${explanation.software_version}`.trim(),
          'Raw data': (
            <>
              <a href={apiHref('raw_measurement', { measurement_uid })}>As uploaded</a> ·{' '}
              <a href={`https://explorer.ooni.org/m/${encodeURIComponent(measurement_uid)}`}>OONI Explorer</a> ·{' '}
              <a href={apiHref(explanation.endpoints.length > 0 ? 'observations' : 'analysis', { measurement_uid })}>
                Our rows
              </a>
            </>
          ),
        }}
      />
      <Section
        title="Endpoints beside the control"
        note="The control is OONI’s test helper, which tried the same site from an unfiltered network."
      >
        <EndpointTable {...explanation} />
      </Section>
      {judgments.map((judgment) => (
        <JudgmentSection judgment={judgment} />
      ))}
      <p class="note">{measurement_uid}</p>
    </>
  );
}

export function MeasurementPage({ uid }: { readonly uid: string }): JSX.Element {
  return (
    <Loaded isPage load={() => get<Explanation>(`measurements/${encodeURIComponent(uid)}/explanation`)}>
      {(explanation) => <MeasurementView {...explanation} />}
    </Loaded>
  );
}
