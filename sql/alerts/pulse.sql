SELECT
    (SELECT toUInt32(max(unit)) FROM ledger_steps FINAL WHERE step = 'survey' AND digest != '' AND unit <= {now:DateTime}) AS newest_hour,
    (SELECT count() FROM folded_events FINAL WHERE kind IN {paging:Array(String)} AND status = 'ongoing') AS ongoing
