-- Nothing here tells which probe was excluded.
SELECT
    exclusion_id, subject, multiIf(subject = 'probe', '', subject = 'network', concat('AS', e.value), e.value) AS value, probe_cc,
    nullIf(e.since, toDateTime(0, 'UTC')) AS since, nullIf(e.until, {end:DateTime}) AS until, reason, excluded_at, withdrawn_at
FROM exclusions AS e FINAL
ORDER BY withdrawn_at IS NOT NULL, excluded_at DESC, exclusion_id
