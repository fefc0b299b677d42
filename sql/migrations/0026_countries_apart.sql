-- The survey and the votes sum the same digest, so that a country is cast again exactly when the two differ.
ALTER TABLE analysis_web_measurement
    ADD COLUMN IF NOT EXISTS row_digest UInt32 ALIAS toUInt32(cityHash64(
        measurement_uid, measurement_start_time, target, probe_cc, probe_asn, resolver_asn, probe_id, session_id,
        report_id, measurement_id, input, address, ifNull(handshake_ms, 0), ifNull(fetch_ms, 0),
        arrival_time, software_version, toInt8(dns_class), toInt8(tcp_class), toInt8(tls_class), toInt8(http_class),
        top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id, verdict, mechanism,
        dns_mechanism, tcp_mechanism, tls_mechanism, http_mechanism, failed_hostname, rule_set, fingerprints_snapshot,
        analysis_rules_version, software_name, test_name, test_version, engine_version, network_type, resolver_as_cc,
        ifNull(top_dns_failure, ''), ifNull(top_tcp_failure, ''), ifNull(top_tls_failure, ''), ifNull(top_http_failure, '')
    ) % 4294967296) COMMENT 'Of all that detection reads of the row, which its version is not';

CREATE OR REPLACE VIEW measurement_votes AS
SELECT
    probe_cc, target, probe_asn, resolver_asn, measurement_start_time, measurement_uid, measurement_id,
    test_name, test_version, software_name, software_version, network_type, mechanism,
    rule_set, analysis_rules_version, fingerprints_snapshot,
    multiIf(notEmpty(probe_id), 'probe', session_id != '' OR report_id != '', 'session', 'measurement') AS observer_kind,
    sipHash64(probe_cc, multiIf(notEmpty(probe_id), toString(probe_id), session_id != '', session_id, report_id != '', report_id, measurement_id)) AS observer,
    multiIf(dns_class = 'blocked', 'dns', tcp_class = 'blocked', 'tcp', tls_class = 'blocked', 'tls', http_class = 'blocked', 'http', '') AS layer,
    multiIf(layer = 'dns', top_dns_failure, layer = 'tcp', top_tcp_failure, layer = 'tls', top_tls_failure, layer = 'http', top_http_failure, NULL) AS failure,
    multiIf(
        verdict IN ('blocked', 'likely_blocked', 'impaired'), 'blocked',
        verdict = 'down', 'down',
        verdict != 'ok', 'unknown',
        rule_set != '' OR http_class = 'ok', 'ok',
        -- An imported row has only scores. A failure that they could not judge is no sign that the site works.
        top_http_failure IS NOT NULL, 'unknown',
        tls_class = 'ok' OR coalesce(top_dns_failure, top_tcp_failure, top_tls_failure) IS NULL, 'ok',
        'unknown'
    ) AS vote,
    input, address, handshake_ms, fetch_ms, row_digest
FROM analysis_web_measurement FINAL
WHERE probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND target != '';

ALTER TABLE votes
    ADD COLUMN IF NOT EXISTS cast_from UInt32 COMMENT 'The sum of row_digest over its rows of tier 2, which wraps';

-- In blocks this small, ZSTD saves a hundredth of the table and costs a fifth of the time to read it.
ALTER TABLE votes MODIFY COLUMN target CODEC(LZ4), MODIFY COLUMN input CODEC(LZ4), MODIFY COLUMN address CODEC(LZ4);

ALTER TABLE ledger_steps
    ADD COLUMN IF NOT EXISTS by_country Map(String, UInt32) COMMENT 'For a survey, the sum of row_digest over the rows of each country that vote';

ALTER TABLE ledger_votes
    ADD COLUMN IF NOT EXISTS versions Array(UInt64) DEFAULT arrayMap(code -> row_version - 1, countries) COMMENT 'Of the current votes of each country',
    ADD COLUMN IF NOT EXISTS is_partial Bool COMMENT 'Whether the attempt kept the votes of the countries that had not changed';

ALTER TABLE folded_blocks
    ADD COLUMN IF NOT EXISTS folded_from String COMMENT 'A digest of its latest row in event_detector_blocks';
