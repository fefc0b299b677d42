-- Tier 1 has what is not scored yet, and tier 2 what was imported.
WITH
    {subject:String} AS subject, {value:String} AS value, {probe_cc:String} AS country,
    {since:DateTime} AS since, {until:DateTime} AS until
SELECT DISTINCT toUInt32(toStartOfHour(measurement_start_time)) AS hour
FROM (
    SELECT measurement_start_time, probe_cc, probe_asn, software_name, software_version, probe_id, session_id FROM measurements
    UNION ALL
    SELECT measurement_start_time, probe_cc, probe_asn, software_name, software_version, probe_id, session_id FROM analysis_web_measurement
) AS m
WHERE subject != 'object' AND
/*{covers}*/
ORDER BY hour
