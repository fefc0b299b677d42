-- Schema 12 sent no corrections. An event that was marked false then is logged as corrected, to nobody, so that the upgrade alerts nobody.
INSERT INTO alert_log (logged_at, entry, alert_id, event_id, probe_cc, event, loaded_hours, loaded_measurements, sequence)
SELECT
    logged_at, 'corrected', concat(alert_id, '-corrected'), event_id, probe_cc,
    concat(left(replaceRegexpOne(event, ',"mark":"[a-z]*"', ''), -1), ',"mark":"false"}'),
    loaded_hours, loaded_measurements, sequence + 1
FROM (
    SELECT * FROM alert_log FINAL WHERE entry IN ('announced', 'revised', 'ended', 'retracted', 'corrected')
    ORDER BY sequence DESC LIMIT 1 BY event_id
)
WHERE entry != 'corrected' AND NOT JSONHas(event, 'n_blocks')
    AND event_id IN (SELECT event_id FROM events WHERE mark = 'false')
    AND event_id IN (SELECT event_id FROM event_marks GROUP BY event_id HAVING max(marked_at) < (SELECT min(applied_at) FROM schema_migrations WHERE version > 12));

-- An event that is stored as JSON gets the fields that it lacks, with the defaults of their columns. None that it has is changed.
INSERT INTO alert_log
SELECT * EXCEPT (added) REPLACE (concat(left(event, -1), added, '}') AS event)
FROM (
    SELECT *, arrayStringConcat(arrayMap(
        field -> if(JSONHas(event, field.1), '', concat(',"', field.1, '":', field.2)),
        arrayConcat(
            arrayMap(name -> (name, '0'), [
                'n_blocks', 'n_intervals', 'n_measurements', 'n_failed', 'n_before', 'n_failed_before',
                'n_sessions', 'n_isp_resolver', 'n_isp_resolver_failed', 'n_other_resolver',
                'n_other_resolver_failed'
            ]),
            arrayMap(name -> (name, '[]'), [
                'freed_sites', 'freed_at', 'late_sites', 'late_at', 'inputs', 'causes', 'hosts', 'hosted_sites',
                'inferred_sites', 'software_versions', 'forged_addresses', 'blockpage_titles',
                'certificate_issuers', 'fingerprints', 'products', 'rhythm_hours', 'rhythm_days',
                'rhythm_counts', 'rhythm_asns', 'main_categories', 'main_category_counts'
            ]),
            [
                ('is_new', 'false'), ('dns_scope', '""'),
                ('last_blocked_at', JSONExtractRaw(event, 'last_detected_at')), ('last_measured_at', JSONExtractRaw(event, 'last_detected_at')),
                ('n_own', toString(JSONExtractUInt(event, 'n_failed'))), ('n_own_before', toString(JSONExtractUInt(event, 'n_failed_before'))),
                ('subjects', JSONExtractRaw(event, if(JSONLength(event, 'inputs') > 0, 'inputs', 'sites')))
            ]
        )
    )) AS added
    FROM alert_log FINAL
    WHERE event != '' AND NOT JSONHas(event, 'n_own')
);
