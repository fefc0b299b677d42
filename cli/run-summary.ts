import { outdatedObjects } from '../functions/ledger/objects.js';
import { readTimeline } from '../functions/ledger/snapshots.js';
import { readRepairs } from '../functions/ledger/verify/repairs.js';
import { sql } from '../functions/platform/assets.js';
import type { Database } from '../functions/platform/database/database.js';
import type { RejectedInputRow } from '../functions/platform/rows/objects.js';
import { badObjects } from '../functions/queries/bad-objects.js';
import { readTallies } from '../functions/queries/tallies.js';
import type { IngestTotals, WindowState } from '../functions/scheduling/window-state.js';
import { counted, note, printField, tallyText } from './terminal.js';

const EXAMPLES = 10;
const NOTHING_FOUND =
  'Nothing was found to read. --from and --to are hours of arrival, and a folder is searched for .json, .jsonl, .yaml and .tar files, compressed or not.';

async function printIngest(db: Database, totals: IngestTotals, since: number): Promise<void> {
  const { objects, listed, skipped, read, ingested, unsupported, filtered, rejected, observations, damaged, failed } =
    totals;
  const odd = Object.entries({ damaged, failed, 'other files skipped': skipped }).filter(([, count]) => count > 0);
  const oddText = odd.length > 0 ? ` (${tallyText(Object.fromEntries(odd))})` : '';
  printField('Tier 0  archive', `${counted(listed, 'object')} found, ${tallyText({ read: objects })}${oddText}`);
  const fates = tallyText({ ingested, unsupported, 'filtered out': filtered, rejected });
  printField(
    'Tier 1  observations',
    `${counted(read, 'measurement')}: ${fates}; ${counted(observations, 'observation')}`,
  );
  if (unsupported > 0)
    printField('', `unsupported tests: ${tallyText(await readTallies(db, 'unsupported_tests', { since }))}`);
  const empty = tallyText(await readTallies(db, 'empty_tests', { since }));
  if (empty) printField('', `ingested, but gave no observation: ${empty}`);
}

async function noteBadInput(db: Database, totals: IngestTotals, since: number): Promise<void> {
  if (totals.damaged + totals.failed + totals.lost_batches > 0) {
    for (const { object_key, status, error } of await badObjects(db, { sinceVersion: since, limit: EXAMPLES })) {
      note(`${object_key}: ${status}: ${error}`);
    }
  }
  if (totals.rejected === 0) return;
  for (const reject of await db.query<RejectedInputRow>(sql('queries/rejects'), { since, limit: EXAMPLES })) {
    note(
      `${reject.object_key}${reject.member && ` (${reject.member})`} line ${reject.line}: ${reject.cause}: ${reject.detail}`,
    );
  }
  if (totals.rejected > EXAMPLES)
    note(`The table rejected_input has the other ${counted(totals.rejected - EXAMPLES, 'reject')}.`);
}

async function noteLosses(db: Database, since: number): Promise<void> {
  const [repair] = await readRepairs(db);
  if (!repair?.losses || repair.time < Math.floor(since / 1e6)) return;
  note(`ClickHouse had detached damaged files, with ${repair.losses}.`);
  note('This run did again what it covers of that. `oonipipe status` lists the rest.');
}

async function noteMissingReference(db: Database): Promise<void> {
  const advice = 'Load them with `oonipipe reference update`';
  if (!(await readTimeline(db, 'fingerprints')).current) {
    note(`No fingerprints are loaded, so known blockpages cannot be recognised. ${advice}.`);
  } else {
    const { no_fingerprints } = await outdatedObjects(db);
    if (no_fingerprints > 0)
      note(
        `${counted(no_fingerprints, 'object')} had no fingerprints when read. Add --reingest to find their blockpages.`,
      );
  }
  if (!(await readTimeline(db, 'netinfo')).current) {
    note(`No netinfo databases are loaded, so networks are as the probes named them. ${advice}.`);
  }
}

export interface SummaryOptions {
  /** A row version from just before the run. */
  readonly since: number;
  /** Whether to warn about missing reference data. */
  readonly advise: boolean;
}

/** Prints what a run did in each tier to standard output, and errors and warnings to standard error. */
export async function printSummary(db: Database, state: WindowState, { since, advise }: SummaryOptions): Promise<void> {
  const { ingest, tier2, detect, fold, gate, deliver } = state;
  await noteBadInput(db, ingest, since);
  await noteLosses(db, since);
  if (ingest.listed === 0 && !ingest.error) note(NOTHING_FOUND);
  if (ingest.listed > 0 && advise) await noteMissingReference(db);
  await printIngest(db, ingest, since);
  const verdicts = tier2.score.done > 0 ? tallyText(await readTallies(db, 'scored_verdicts', { since })) : '';
  printField('Tier 2  judgments', `${counted(tier2.score.done, 'hour')} scored${verdicts && `: ${verdicts}`}`);
  printField('Tier 3-4  changes', `${counted(detect.done, 'day')} examined`);
  printField('Tier 5  events', `${counted(fold.events, 'event')}, ${fold.changed} new or changed`);
  const retries = deliver.failed > 0 ? `, ${deliver.failed} to be tried again` : '';
  printField('Alerts', gate.paused ? 'paused' : `${deliver.done} sent${retries}`);
}
