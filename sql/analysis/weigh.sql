-- Turns rule matches into scores and a verdict. The source is tier 1 through rule_matches.sql, or tier 2 itself.
INSERT INTO /*{into}*/ (/*{carried}*/, /*{layer_names}*/, verdict, mechanism, failed_hostname, address, analysis_rules_version, rule_set, row_version)
SELECT
    /*{carried}*/,
    /*{layer_columns}*/,
    -- Good lower layers make a measurement ok only if the last layer that it reached was good too. A DNS answer is
    -- never enough, nor is an open connection for a website.
    multiIf(
        decider = 0, 'insufficient',
        /*{verdicts}*/[winners[decider]] = 'ok' AND NOT last_layer_ok, 'insufficient',
        /*{verdicts}*/[winners[decider]]
    ) AS verdict,
    mechanisms[decider] AS mechanism,
    if(mechanism = '', '', findings[decider].hostname) AS failed_hostname,
    -- Before 0.5 a request names no address, so take it from another rule match on its host. The probe's own address
    -- does not count.
    arrayFirst(ip -> isIPv4String(ip) OR isIPv6String(ip), arrayConcat(
        if(mechanism = '', [], [findings[decider].address, failed_hostname]),
        arrayMap(f -> f.address, arraySort(
            f -> (mechanism != '' AND f.hostname != failed_hostname, f.depth, f.layer = 'dns', (f.failure != '') != (mechanism != ''), -toInt8(f.layer)),
            findings
        ))
    )) AS address,
    {rules_version:UInt16}, {rule_set:String}, {version:UInt64}
FROM (
    SELECT
        *,
        arrayMap((f, w) -> multiIf(/*{severities}*/[w] <= 1, '', /*{mechanisms}*/[w] != '', /*{mechanisms}*/[w], f.symptom), findings, winners) AS mechanisms,
        -- Rule matches are sorted by layer and then depth, so in a tie the one that a user meets first decides.
        arrayMap(w -> /*{severities}*/[w], winners) AS severities,
        indexOf(severities, arrayMax(severities)) AS decider,
        arrayExists(w -> /*{classes}*/[w] = 'ok', arrayFilter((w, is_last) -> is_last, winners, in_last_layer))
            AND layers[-1] >= if(has(/*{website_tests}*/, test_name), 3, 2) AS last_layer_ok,
        /*{layer_tops}*/
    FROM (
        SELECT
            *,
            arrayMap(f -> arrayMin(id -> transform(concat(toString(f.layer), '.', id), /*{keys}*/, /*{places}*/, toUInt16(65535)), arrayPushBack(f.rules, 'none')), findings) AS winners,
            arrayMap(f -> toInt8(f.layer), findings) AS layers,
            arrayMap((layer, last) -> layer = last, layers, arrayWithConstant(length(layers), layers[-1])) AS in_last_layer
        FROM /*{source}*/
    )
)
-- Sorts spill to disk.
SETTINGS max_bytes_before_external_sort = 150000000, max_bytes_before_external_group_by = 400000000,
    max_block_size = 8192, join_use_nulls = 0, final = 0, join_algorithm = 'hash'
