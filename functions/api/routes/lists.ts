import { z } from 'zod';
import { VERDICTS } from '../../../rules/verdicts.js';
import { sql } from '../../platform/assets.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { ALL_TIME } from '../../platform/time.js';
import { Conditions } from '../conditions.js';
import { judgmentsSql } from '../counts.js';
import { fields, resultsOf, strings, time } from '../fields.js';
import { judgmentFilters, filterJudgments } from '../judgment-filter.js';
import { type ListedTable, timeAt } from '../page-edge.js';
import { metadataSchema, type Page, readPage, type Window } from '../paging.js';
import { asn, country, hostname, paging, range, text, toggle } from '../parameters.js';
import { type Call, defineRoute } from '../route.js';

// These routes select only the columns in their schemas, so a probe's id or session cannot leak into a reply.

const [string, int, float] = [z.string(), z.int(), z.number()];

const observation = z.object({
  ...fields(
    string,
    `measurement_uid report_id ooni_run_link_id bucket_date software_name software_version test_name test_version
    engine_name engine_version network_type platform origin architecture probe_cc probe_as_org_name probe_as_cc probe_as_name
    resolver_ip resolver_cc resolver_as_org_name resolver_as_cc`,
  ),
  measurement_start_time: time,
  ...fields(int, 'probe_asn resolver_asn observation_idx'),
  ...fields(
    string.nullable(),
    `input target_id hostname ip ip_as_org_name ip_as_cc ip_cc probe_analysis
    dns_query_type dns_failure dns_engine dns_engine_resolver_address dns_answer_type dns_answer dns_answer_as_org_name tcp_failure
    tls_failure tls_server_name tls_outer_server_name tls_echconfig tls_version tls_cipher_suite tls_handshake_last_operation
    tls_end_entity_certificate_fingerprint tls_end_entity_certificate_subject tls_end_entity_certificate_subject_common_name
    tls_end_entity_certificate_issuer tls_end_entity_certificate_issuer_common_name
    http_request_url http_request_method http_request_redirect_from http_network http_alpn http_failure http_response_body_sha1
    http_response_header_location http_response_header_server http_title`,
  ),
  ...fields(
    int.nullable(),
    `transaction_id port ip_asn dns_answer_asn tls_certificate_chain_length tls_handshake_read_count
    tls_handshake_write_count http_request_body_length http_response_body_length http_response_status_code`,
  ),
  ...fields(
    float.nullable(),
    'dns_t tcp_t tls_handshake_read_bytes tls_handshake_write_bytes tls_handshake_time tls_t http_runtime http_t',
  ),
  ...fields(
    z.boolean().nullable(),
    'ip_is_bogon tcp_success tls_is_certificate_valid http_request_body_is_truncated http_response_body_is_truncated',
  ),
  ...fields(
    time.nullable(),
    'created_at tls_end_entity_certificate_not_valid_after tls_end_entity_certificate_not_valid_before',
  ),
  ...fields(strings, 'tls_certificate_chain_fingerprints tls_end_entity_certificate_san_list http_fingerprints'),
});

const judgment = z.object({
  measurement_uid: string,
  measurement_start_time: time,
  probe_cc: string,
  probe_asn: int,
  target: string,
  verdict: z.enum(VERDICTS),
  mechanism: string,
  ...fields(
    string,
    `network_type probe_as_org_name resolver_as_cc domain input test_name software_version ooni_outcome rule_set fingerprints_snapshot
    top_dns_rule_id top_tcp_rule_id top_tls_rule_id top_http_rule_id`,
  ),
  ...fields(string.nullable(), 'top_probe_analysis top_dns_failure top_tcp_failure top_tls_failure top_http_failure'),
  resolver_asn: int,
  ...fields(
    float,
    'dns_blocked dns_down dns_ok tcp_blocked tcp_down tcp_ok tls_blocked tls_down tls_ok http_blocked http_down http_ok',
  ),
});

const listInput = z.object({
  measurement_uid: text.optional(),
  probe_cc: country.optional(),
  probe_asn: asn.optional(),
  test_name: text.optional(),
  ooni_run_link_id: text.optional(),
  input: text.optional(),
  ...range,
  order_by: z
    .enum(['measurement_start_time', 'input', 'probe_cc', 'probe_asn', 'test_name'])
    .default('measurement_start_time'),
  order: string
    .toUpperCase()
    .pipe(z.enum(['DESC', 'ASC']))
    .default('DESC')
    .describe('DESC or ASC'),
  count: toggle.default(false).describe('Also count all that match, in metadata.count'),
  ...paging,
});

type ListInput = z.output<typeof listInput>;

interface Listing<Row extends z.ZodObject> {
  readonly table: ListedTable;
  readonly row: Row;
  readonly where: Conditions;
  /** Whether an id selects the rows, so that they are few. */
  readonly hasId: boolean;
  /** Measurements that are set aside are listed only when they are asked for by an id. */
  readonly hasSetAside: boolean;
  /**
   * The last sort key. With the start time and the measurement's id it makes the order total, so pages neither overlap
   * nor skip.
   */
  readonly tieBreak: string;
}

function selected([name, schema]: [string, z.ZodType]): string {
  if (name === 'target_id') return 'coalesce(t.target_id, t.hostname, t.tls_server_name) AS target_id';
  return schema.safeParse(true).success ? `CAST(t.${name}, 'Nullable(Bool)') AS ${name}` : name;
}

/** The factors by which more rows than a page needs are looked at. Unmerged versions and set-aside rows take up some. */
const SURPLUS = [1.5, 32];

async function readRows<Row>(
  db: Database,
  listing: Listing<z.ZodObject>,
  input: ListInput,
  window: Window,
): Promise<Row[]> {
  const { table, row, where, tieBreak } = listing;
  const { order_by, order } = input;
  const keys = new Set([order_by, 'measurement_start_time', 'measurement_id', tieBreak]);
  const read = (part: Conditions): Promise<Row[]> => {
    const statement = sql('api/list', {
      table,
      columns: Object.entries<z.ZodType>(row.shape).map(selected).join(', '),
      where: String(listing.hasSetAside ? part : part.counted()),
      order: [...keys].map((key) => `${key} ${order}`).join(', '),
    });
    return db.query(statement, { ...part.params, ...window });
  };
  for (const factor of order_by === 'measurement_start_time' && !listing.hasId ? SURPLUS : []) {
    const isNewestFirst = order === 'DESC';
    const offset = Math.ceil(factor * (window.offset + window.limit));
    const edge = await timeAt(db, table, where, { isNewestFirst, offset });
    if (edge === undefined) break;
    const head = isNewestFirst ? { ...ALL_TIME, from: edge } : { ...ALL_TIME, to: edge + 1 };
    const rows = await read(where.copy().during(head));
    if (rows.length === window.limit) return rows;
  }
  return read(where.copy());
}

async function countRows(db: Database, { table, where, hasSetAside }: Listing<z.ZodObject>): Promise<number> {
  const statement =
    table === 'analysis_web_measurement' && !hasSetAside
      ? sql('api/count_judgments', {
          judgments: await judgmentsSql(db, where, { needs: [], isByTarget: where.columns.has('target') }),
        })
      : sql('api/count', { table, where: String(hasSetAside ? where : where.copy().counted()) });
  return (await queryOne<{ n: number }>(db, statement, where.params)).n;
}

async function list<Row extends z.ZodObject>(
  listing: Listing<Row>,
  input: ListInput,
  { db, url }: Call,
): Promise<Page<z.output<Row>>> {
  listing.where.equal({ ooni_run_link_id: input.ooni_run_link_id });
  const [page, count] = await Promise.all([
    readPage(input, url, (window) => readRows<z.output<Row>>(db, listing, input, window)),
    input.count ? countRows(db, listing) : -1,
  ]);
  return { ...page, metadata: { ...page.metadata, count } };
}

export const observations = defineRoute({
  path: '/api/v1/observations',
  summary: 'What measurements saw of each endpoint. The default range is 7 days, or all time with a uid or a report id',
  input: listInput.extend({
    report_id: text.optional(),
    software_name: text.optional(),
    software_version: text.optional(),
    test_version: text.optional(),
    engine_version: text.optional(),
    hostname: hostname.optional(),
  }),
  reply: resultsOf(observation).extend({ metadata: metadataSchema }),
  run(input, call) {
    const { measurement_uid, report_id, software_name, software_version, test_version, engine_version, hostname } =
      input;
    const { probe_cc, probe_asn, test_name } = input;
    const hasId = Boolean(measurement_uid ?? report_id);
    const where = new Conditions()
      .equal({ probe_cc, probe_asn, test_name, input: input.input })
      .within(input, { now: call.now(), days: 7, hasId })
      .withUids(measurement_uid ? [measurement_uid] : [])
      .equal({ report_id, software_name, software_version, test_version, engine_version, hostname });
    const listing = { table: 'obs_web', row: observation, tieBreak: 'observation_idx' } as const;
    return list({ ...listing, where, hasId, hasSetAside: hasId }, input, call);
  },
});

export const analysis = defineRoute({
  path: '/api/v1/analysis',
  summary: 'The judgment of each measurement. The default range is 30 days, or all time with a uid or a phase',
  input: listInput.extend(judgmentFilters.shape),
  reply: resultsOf(judgment).extend({ metadata: metadataSchema }),
  async run(input, call) {
    const { measurement_uid, phase } = input;
    const hasId = Boolean(measurement_uid ?? phase);
    const where = new Conditions()
      .within(input, { now: call.now(), days: 30, hasId })
      .withUids(measurement_uid ? [measurement_uid] : []);
    await filterJudgments(call.db, where, input);
    const listing = { table: 'analysis_web_measurement', row: judgment, tieBreak: 'target' } as const;
    return list({ ...listing, where, hasId, hasSetAside: Boolean(measurement_uid) }, input, call);
  },
});
