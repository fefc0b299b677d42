-- For some countries' day: the digest of each hour's votes, and the journal of the last attempt if that came to its end.
SELECT probe_cc, hours, journal
FROM (
    SELECT toString(probe_cc) AS probe_cc, groupArrayInsertAt(0, 24)(content, toHour(hour)) AS hours
    FROM ledger_votes FINAL
    ARRAY JOIN countries AS probe_cc, digests AS content
    WHERE hour >= {day:DateTime} AND hour < {day:UInt32} + 86400 AND probe_cc IN {countries:Array(String)}
    GROUP BY probe_cc
) AS cast_votes
LEFT JOIN (
    SELECT toString(probe_cc) AS probe_cc, journal FROM ledger_days AS d FINAL
    WHERE step = 'detect' AND d.probe_cc IN {countries:Array(String)} AND day = {day:DateTime} AND status = 'done'
) AS attempts USING probe_cc
