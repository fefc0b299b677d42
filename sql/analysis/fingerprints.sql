-- What the snapshot says of each distinct answer, and of each distinct set of names that tier 1 matched in a response.
dns_patterns AS (
    SELECT name, scope, expected_countries, false AS names_a_host, confidence_no_fp AS confidence, pattern_type, if(pattern_type = 'regexp', concat('(?i)', pattern), lower(pattern)) AS text
    FROM fingerprints_dns_snapshots FINAL WHERE snapshot_id = {snapshot_id:String} AND pattern != ''
),
answers AS (
    SELECT DISTINCT lower(trim(TRAILING '.' FROM assumeNotNull(dns_answer))) AS answer FROM obs_web WHERE /*{in_hours}*/ AND dns_answer != ''
),
dns_matches AS (
    SELECT answer AS subject, name, scope, expected_countries, names_a_host, confidence
    FROM answers JOIN (SELECT * FROM dns_patterns WHERE pattern_type = 'full') AS p ON answer = trim(TRAILING '.' FROM text)
    UNION ALL
    SELECT answer, name, scope, expected_countries, names_a_host, confidence
    FROM answers CROSS JOIN (SELECT * FROM dns_patterns WHERE pattern_type != 'full') AS p
    WHERE (pattern_type = 'prefix' AND startsWith(answer, text))
        OR (pattern_type = 'contains' AND position(answer, text) > 0)
        OR (pattern_type = 'regexp' AND match(answer, if(pattern_type = 'regexp', text, '')))
),
http_matches AS (
    SELECT page_fingerprints AS subject, name, scope, expected_countries, names_a_host, confidence
    FROM (
        -- Each local fingerprint is tried on every response, under the empty key.
        SELECT page_fingerprints, arrayJoin(arrayPushBack(page_fingerprints, '')) AS key
        FROM (SELECT DISTINCT
/*{page_key}*/ AS page_fingerprints FROM obs_web WHERE /*{in_hours}*/)
    ) AS matched
    JOIN (
        SELECT if(startsWith(name, /*{local_prefix}*/), '', name) AS key, name, scope, expected_countries,
            match(pattern, '[a-z0-9][.][a-z]{2,}/|://') AS names_a_host, confidence_no_fp AS confidence, location_found, pattern_type, pattern
        FROM fingerprints_http_snapshots FINAL WHERE snapshot_id = {snapshot_id:String}
    ) AS p USING (key)
    WHERE has(page_fingerprints, name) OR arrayExists(
        text -> multiIf(
            pattern_type = 'regexp', match(text, if(pattern_type = 'regexp' AND key = '', pattern, '')),
            pattern_type = 'contains', position(text, pattern) > 0,
            pattern_type = 'prefix', startsWith(text, pattern),
            text = pattern
        ),
        multiIf(location_found = 'body', [substring(page_fingerprints[-2], 2)], location_found = 'header.location', [substring(page_fingerprints[-1], 2)], [])
    )
),
answer_marks AS (SELECT subject AS answer, /*{marks}*/ AS answer_mark FROM dns_matches GROUP BY subject),
page_marks AS (SELECT subject AS page_fingerprints, /*{marks}*/ AS page_mark FROM http_matches GROUP BY subject)
