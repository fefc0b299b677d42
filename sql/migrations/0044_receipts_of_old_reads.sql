-- Schema 12 kept only the totals of a read. One whose totals are all in the tables gets receipts for those rows.
INSERT INTO ledger_receipts (arrival_hour, read_id, entry, measurement_start_time, measurement_id, n_web, n_control, n_middlebox, read_version)
WITH
old AS (
    SELECT *, lower(hex(left(SHA256(toJSONString([object_key, etag])), 8))) AS content FROM ledger_ingests FINAL
    WHERE read_id = '' AND status != 'failed'
),
hours AS (SELECT arrayJoin(start_hours) FROM old),
stored AS (
    SELECT measurement_id, max(time) AS time, max(owner) AS content, countIf(part = 1) AS n_web, countIf(part = 2) AS n_control, countIf(part = 3) AS n_middlebox
    FROM (
        SELECT measurement_id, measurement_start_time AS time, source_id AS owner, 0 AS part FROM measurements FINAL WHERE toStartOfHour(measurement_start_time) IN hours
        UNION ALL SELECT measurement_id, measurement_start_time, '', 1 FROM obs_web FINAL WHERE toStartOfHour(measurement_start_time) IN hours
        UNION ALL SELECT measurement_id, measurement_start_time, '', 2 FROM obs_web_ctrl FINAL WHERE toStartOfHour(measurement_start_time) IN hours
        UNION ALL SELECT measurement_id, measurement_start_time, '', 3 FROM obs_http_middlebox FINAL WHERE toStartOfHour(measurement_start_time) IN hours
    ) AS parts
    GROUP BY measurement_id
),
owned AS (
    SELECT content, arraySort(groupArray((time, measurement_id, n_web, n_control, n_middlebox))) AS entries, sum(n_web + n_control + n_middlebox) AS n_rows
    FROM stored WHERE content != '' GROUP BY content
)
SELECT arrival_hour, lower(hex(left(SHA256(toJSONString([content, filter])), 8))), place, item.1, item.2, item.3, item.4, item.5, row_version
FROM (SELECT * FROM owned INNER JOIN old USING content WHERE length(entries) = n_ingested + n_unsupported AND n_rows >= n_observations)
ARRAY JOIN entries AS item, arrayEnumerate(entries) AS place
SETTINGS output_format_json_escape_forward_slashes = 0, prefer_column_name_to_alias = 1, max_bytes_before_external_group_by = 400000000;

-- One whose hours are empty has lost all its measurements. Its receipts name none, so that verify counts each as missing.
INSERT INTO ledger_receipts (arrival_hour, read_id, entry, read_version)
WITH old AS (
    SELECT *, lower(hex(left(SHA256(toJSONString([object_key, etag])), 8))) AS content FROM ledger_ingests FINAL
    WHERE read_id = '' AND status != 'failed'
)
SELECT arrival_hour, lower(hex(left(SHA256(toJSONString([content, filter])), 8))), arrayJoin(range(1, n_ingested + n_unsupported + 1)), row_version
FROM old
WHERE NOT arrayExists(hour -> toUInt32(hour) IN (
    SELECT DISTINCT toUInt32(toStartOfHour(measurement_start_time)) FROM measurements FINAL
    WHERE toStartOfHour(measurement_start_time) IN (SELECT arrayJoin(start_hours) FROM old)
), start_hours)
SETTINGS output_format_json_escape_forward_slashes = 0;

-- A read that lacks measurements may have had copies, which are stored once, so it stays without an id and cannot be checked.
-- One that has all its measurements but not their observations is short: it gets an id and no receipts.
INSERT INTO ledger_ingests
WITH
old AS (
    SELECT *, lower(hex(left(SHA256(toJSONString([object_key, etag])), 8))) AS content FROM ledger_ingests FINAL
    WHERE read_id = '' AND status != 'failed'
),
found AS (
    SELECT source_id AS content, count() AS n_stored, groupUniqArray(toUInt32(toStartOfHour(measurement_start_time))) AS filled FROM measurements FINAL
    WHERE toStartOfHour(measurement_start_time) IN (SELECT arrayJoin(start_hours) FROM old) GROUP BY source_id
)
SELECT * EXCEPT (content) REPLACE (lower(hex(left(SHA256(toJSONString([content, filter])), 8))) AS read_id)
FROM old
WHERE (content, toUInt64(n_ingested + n_unsupported)) IN (SELECT content, n_stored FROM found)
    OR NOT arrayExists(hour -> toUInt32(hour) IN (SELECT arrayJoin(filled) FROM found), start_hours)
SETTINGS output_format_json_escape_forward_slashes = 0;
