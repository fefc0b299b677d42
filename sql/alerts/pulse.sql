SELECT
    (SELECT toUInt32(max(unit)) FROM ledger_steps FINAL WHERE step = 'survey' AND digest != '' AND unit <= {now:DateTime}) AS newest_hour,
    countIf(NOT is_unmeasured) AS ongoing, countIf(is_unmeasured) AS unmeasured
FROM events
WHERE kind IN {alerting_kinds:Array(String)} AND status = 'ongoing' AND mark != 'false'
