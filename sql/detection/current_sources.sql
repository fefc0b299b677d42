-- A slow cast that was killed may have left rows of its own, so only those of the ledger's attempt count.
source_hours FINAL
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND (hour, row_version + 1) IN (
    SELECT hour, row_version FROM ledger_votes FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
)
