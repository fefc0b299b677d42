-- For some countries' day: the digest of each hour's votes, and the latest journal.
SELECT probe_cc, hours, journal, row_version
FROM (
    SELECT toString(probe_cc) AS probe_cc, groupArrayInsertAt(0, 24)(content, toHour(hour)) AS hours
    FROM ledger_votes FINAL
    ARRAY JOIN countries AS probe_cc, digests AS content
    WHERE hour >= {day:DateTime} AND hour < {day:UInt32} + 86400 AND probe_cc IN {countries:Array(String)}
    GROUP BY probe_cc
) AS cast_votes
LEFT JOIN (
    SELECT toString(j.probe_cc) AS probe_cc, journal, row_version FROM ledger_journals AS j FINAL
    WHERE day = {day:DateTime} AND j.probe_cc IN {countries:Array(String)}
) AS journals USING probe_cc
