-- Whether a row of `votes` is current. The ledger tells that at a tenth of the cost of FINAL, but a statement that ran
-- twice leaves each of its rows twice, and whoever counts them must mind that. No tombstone has a version of the ledger.
(cityHash64(probe_cc) + cityHash64(hour, row_version) IN (
    SELECT cityHash64(code) + cityHash64(hour, version) FROM ledger_votes FINAL ARRAY JOIN countries AS code, versions AS version
    WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
))
