SELECT toUnixTimestamp(s.unit) AS unit, status, digest, row_version
FROM ledger_steps AS s FINAL
WHERE step = {step:String} AND s.unit >= {from:DateTime} AND s.unit < {to:DateTime}
