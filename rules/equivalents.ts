/**
 * A rule set is named by two hashes of its SQL, so any edit makes all history stale. For an edit that changes no row, such
 * as a faster statement, enter the new hash here with the one that it replaces, and history stays as it is.
 * `oonipipe rescore --dry-run` shows the new name and what would change; `oonipipe status` before the edit, the old name.
 */
export const EQUIVALENT_SQL: Readonly<Record<string, string>> = {};
