-- Whether a row of `votes` is current. The ledger tells that at a tenth of the cost of FINAL, but a statement that ran
-- twice leaves each of its rows twice, and whoever counts them must mind that.
(NOT is_deleted AND cityHash64(hour, row_version + 1) IN (SELECT cityHash64(hour, row_version) FROM ledger_votes FINAL))
