import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runDetection, runWindow } from '../../cli/local/pipeline.js';
import { writeArchive } from '../../cli/synthetic/archive.js';
import { BLOCKPAGE_TEXT, NOTICE_TEXT } from '../../cli/synthetic/measurement.js';
import { deliver } from '../../functions/alerts/deliver.js';
import type { Services } from '../../functions/platform/services.js';
import { toIso } from '../../functions/platform/time.js';
import { readAnnouncements } from '../../functions/queries/events-announced.js';
import { listEvents } from '../../functions/queries/events.js';
import type { EventFacts } from '../../functions/queries/events-identity.js';
import { updateReference } from '../../functions/reference/update.js';
import { closeWindow } from '../../functions/scheduling/close-window.js';
import type { Scenario } from './scenario.js';
import { loadTier2 } from './tier2.js';

const HEADER = 'name,scope,location_found,pattern_type,pattern,expected_countries';

async function loadFingerprints(
  services: Services,
  source: string,
  { range, newFingerprint }: Scenario,
): Promise<void> {
  const first = [HEADER, `example.page,nat,body,contains,${BLOCKPAGE_TEXT},XC`];
  const revisions = new Map([[range.from, first]]);
  if (newFingerprint) {
    revisions.set(newFingerprint.from, [
      ...first,
      `example.notice,nat,body,contains,${NOTICE_TEXT},${newFingerprint.probe_cc}`,
    ]);
  }
  mkdirSync(source, { recursive: true });
  writeFileSync(join(source, 'fingerprints_dns.csv'), `${HEADER}\nexample.dns,isp,dns,full,10.10.34.99,XC`);
  for (const [asOf, lines] of revisions) {
    writeFileSync(join(source, 'fingerprints_http.csv'), lines.join('\n'));
    await updateReference(services, { set: 'fingerprints', source, asOf });
  }
}

/** Writes the scenario as an archive and takes it through the shipped workflow. */
export async function runRaw(services: Services, scenario: Scenario, folder: string): Promise<void> {
  await loadFingerprints(services, join(folder, 'fingerprints'), scenario);
  await writeArchive(join(folder, 'archive'), scenario.visits);
  for (const { from, to, countries } of scenario.loads) {
    await runWindow({ ...services, paths: [join(folder, 'archive')] }, { from: toIso(from), to: toIso(to), countries });
  }
}

/** Tiers 4 and 5 over whatever is stale. */
export async function detectEvents(services: Services): Promise<void> {
  closeWindow(await runDetection(services, { retryMs: 0 }));
}

/** Loads tier 2 a step at a time, with the clock at the end of each step, and delivers after each. */
export async function replay(services: Services, scenario: Scenario, step: number): Promise<void> {
  for (let from = scenario.range.from, to; from < scenario.range.to; from = to) {
    to = Math.min(Math.max(from + step, scenario.quietUntil), scenario.range.to);
    const now = to;
    const loads = scenario.loads.map((load) => ({
      ...load,
      from: Math.max(from, load.from),
      to: Math.min(to, load.to),
    }));
    await loadTier2(
      services.db,
      scenario,
      loads.filter((load) => load.from < load.to),
    );
    await detectEvents(services);
    await deliver({ ...services, now: () => now });
  }
}

/** What would have been announced: each first announcement of a replay, retracted or not, or else each event of a kind that alerts. */
export async function onsetAlerts({ db }: Services, wasReplayed: boolean): Promise<EventFacts[]> {
  if (!wasReplayed) return listEvents(db, { kinds: ['blocking', 'shutdown'] });
  return (await readAnnouncements(db)).flatMap(({ history: [first] }) =>
    first && first.kind !== 'standing' ? first : [],
  );
}
