-- Replaces the checkpoints after a day with ones that are valid for no run.
INSERT INTO detector_checkpoints (probe_cc, day, basis, state, expires, row_version)
SELECT probe_cc, day, '', '', expires, {version:UInt64}
FROM detector_checkpoints FINAL
WHERE day > {from:DateTime} AND ({all:Bool} OR probe_cc = {probe_cc:String})
