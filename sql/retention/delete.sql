ALTER TABLE /*{table}*/ DELETE WHERE /*{in_hours}*/ AND /*{ours}*/
SETTINGS mutations_sync = 2
