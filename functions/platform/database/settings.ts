import type { Settings } from './engine.js';
import { MAX_STATEMENT_BYTES } from './parameters.js';

/** Each is set explicitly because its default differs between ClickHouse versions, or would lose or refuse rows. */
export const PIPELINE_SETTINGS: Settings = {
  async_insert: 0,
  // Each statement has constants of its own, so it is compiled anew, which costs more than it saves.
  compile_aggregate_expressions: 0,
  compile_expressions: 0,
  compile_sort_description: 0,
  date_time_input_format: 'best_effort',
  date_time_output_format: 'iso',
  // A row never moves between partitions without a tombstone in the old one.
  do_not_merge_across_partitions_select_final: 1,
  // Row versions remove duplicates. A replicated table would also drop a block that it has seen before a restore.
  insert_deduplicate: 0,
  // One object can hold clocks that are wrong by any number of months.
  max_partitions_per_insert_block: 0,
  max_query_size: MAX_STATEMENT_BYTES,
  // It applies conditions on the sort key before FINAL, where they cannot change which version of a row wins.
  optimize_move_to_prewhere_if_final: 1,
  output_format_json_quote_64bit_integers: 0,
  // Before 26.7, a time like 0.123 may be stored one bit off by default.
  precise_float_parsing: 1,
  // On ClickHouse Cloud, a read first fetches what other replicas have written.
  select_sequential_consistency: 1,
  session_timezone: 'UTC',
};

/** Sent only to a server that knows them. Each keeps a newer ClickHouse doing what 24.8 does. */
export const NEWER_SETTINGS: Settings = {
  deduplicate_insert: 'disable',
  deduplicate_insert_select: 'disable',
  // Looking for chains of comparisons takes over half of the time to plan the scoring.
  optimize_and_compare_chain: 0,
  // Our joins have their small side on the right, and the planner's estimates miss that.
  query_plan_join_swap_table: 'false',
};
