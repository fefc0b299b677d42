import { readTimeline } from '../functions/ledger/snapshots.js';
import { sql } from '../functions/platform/assets.js';
import type { Database } from '../functions/platform/database/database.js';
import { badObjects } from '../functions/queries/bad-objects.js';
import type { WindowState } from '../functions/scheduling/window-state.js';
import { counted, note, print } from './terminal.js';

const EXAMPLES = 10;

interface Tally {
  readonly name: string;
  readonly n: number;
}

interface Reject {
  readonly object_key: string;
  readonly member: string;
  readonly line: number;
  readonly cause: string;
  readonly detail: string;
}

export function tallyText(tallies: readonly Tally[]): string {
  return tallies.map(({ name, n }) => `${n.toLocaleString('en-US')} ${name}`).join(', ');
}

function line(tier: string, text: string): void {
  print(`${tier.padEnd(22)}${text}`);
}

async function printTier1(db: Database, { ingest }: WindowState, since: number): Promise<void> {
  const { objects, listed, read, ingested, unsupported, filtered, rejected, observations, damaged, failed } = ingest;
  const faults = Object.entries({ damaged, failed }).flatMap(([name, n]) => (n > 0 ? { name, n } : []));
  line(
    'Tier 0  archive',
    `${counted(objects, 'object')} read of ${listed.toLocaleString('en-US')} found${faults.length ? ` (${tallyText(faults)})` : ''}`,
  );
  const fates = Object.entries({ ingested, unsupported, 'filtered out': filtered, rejected }).map(([name, n]) => ({
    name,
    n,
  }));
  line(
    'Tier 1  observations',
    `${counted(read, 'measurement')}: ${tallyText(fates)}; ${counted(observations, 'observation')}`,
  );
  if (unsupported > 0)
    line('', `unsupported tests: ${tallyText(await db.query(sql('queries/unsupported_tests'), { since }))}`);
}

async function noteProblems(db: Database, { ingest }: WindowState, since: number): Promise<void> {
  if (ingest.objects + ingest.lost_batches > 0) {
    for (const { object_key, status, error } of await badObjects(db, { sinceVersion: since, limit: EXAMPLES })) {
      note(`${object_key}: ${status}: ${error}`);
    }
  }
  if (ingest.rejected === 0) return;
  for (const reject of await db.query<Reject>(sql('queries/rejects'), { since, limit: EXAMPLES })) {
    note(
      `${reject.object_key}${reject.member && ` (${reject.member})`} line ${reject.line}: ${reject.cause}: ${reject.detail}`,
    );
  }
  if (ingest.rejected > EXAMPLES) note(`The table rejected_input has all ${ingest.rejected}.`);
}

async function noteMissingReference(db: Database): Promise<void> {
  const blind = {
    fingerprints: 'No fingerprints are loaded: known blockpages cannot be recognised, so no verdict can be "blocked".',
    netinfo: 'No netinfo is loaded: networks are as the probes named them, and fewer DNS answers can be compared.',
  };
  let isMissing = false;
  for (const set of ['fingerprints', 'netinfo'] as const) {
    if ((await readTimeline(db, set)).current) continue;
    note(blind[set]);
    isMissing = true;
  }
  if (isMissing)
    note('`oonipipe reference update` fetches reference data, and `run --reingest` applies it to what was read.');
}

/** What a run did in each tier, on standard output, and what went wrong or was lacking, on standard error. */
export async function printSummary(db: Database, state: WindowState, since: number): Promise<void> {
  const { ingest, tier2, detect, fold, gate, deliver } = state;
  await noteProblems(db, state, since);
  if (ingest.read > 0) await noteMissingReference(db);
  await printTier1(db, state, since);
  const verdicts = tier2.score.done > 0 ? await db.query<Tally>(sql('queries/scored_verdicts'), { since }) : [];
  line(
    'Tier 2  judgments',
    `${counted(tier2.score.done, 'hour')} scored${verdicts.length ? `: ${tallyText(verdicts)}` : ''}`,
  );
  line('Tiers 3-4  changes', `${counted(detect.done, 'day')} examined`);
  line('Tier 5  events', `${counted(fold.events, 'event')}, ${fold.changed} new or changed`);
  line(
    'Alerts',
    gate.paused ? 'paused' : `${deliver.done} sent${deliver.failed ? `, ${deliver.failed} to be tried again` : ''}`,
  );
}
