-- Changes whenever an hour of the range begins or ends being cast.
SELECT hex(sum(cityHash64(hour, row_version))) AS stamp FROM ledger_votes FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
