-- For each hour: a digest of its reads, judgments and exclusions, and the one under which its votes were last built.
-- Versions and withdrawn exclusions count too, so that an hour that was built amid a change is stale, even if that was undone.
SELECT toUInt32(start) AS hour, hex(sum(part)) AS inputs, max(built_under) AS recorded, max(failed) AS has_failed
FROM (
    SELECT unit AS start, cityHash64(s.digest, row_version) AS part, '' AS built_under, 0 AS failed FROM ledger_steps AS s FINAL
    WHERE step = 'survey' AND unit >= {from:DateTime} AND unit < {to:DateTime}
    UNION ALL
    SELECT start_hour, cityHash64(toString(uid), row_version), '', 0 FROM faulty_measurements FINAL
    WHERE is_excluded AND start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
    UNION ALL
    SELECT unit, cityHash64(exclusion_id, e.row_version), '', 0
    FROM (SELECT DISTINCT unit FROM ledger_steps WHERE step = 'survey' AND unit >= {from:DateTime} AND unit < {to:DateTime}) AS hours
    CROSS JOIN (SELECT exclusion_id, since, until, row_version FROM exclusions FINAL) AS e
    WHERE unit + 3600 > since AND unit < until
    UNION ALL
    SELECT start_hour, sum(cityHash64(source_id, h.digest)), '', 0 FROM ledger_hours AS h FINAL
    WHERE start_hour >= {from:DateTime} AND start_hour < {to:DateTime} GROUP BY start_hour
    UNION ALL
    -- A week that holds fewer rows than were written has lost some, or was emptied.
    SELECT hour, 0, if(toMonday(hour) IN (
        SELECT week FROM (
            SELECT toMonday(hour) AS week, toInt64(sum(n_votes)) AS votes_due, toInt64(sum(n_sources)) AS sources_due
            FROM ledger_votes FINAL GROUP BY week
            UNION ALL
            SELECT _partition_value.1, -count(), 0 FROM votes GROUP BY _partition_value
            UNION ALL
            SELECT toMonday(hour) AS week, 0, -count() FROM source_hours GROUP BY week
        )
        GROUP BY week HAVING sum(votes_due) > 0 OR sum(sources_due) > 0
    ), '', v.digest), error != ''
    FROM ledger_votes AS v FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
)
GROUP BY start
ORDER BY start DESC
