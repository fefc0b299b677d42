import { Presets, SingleBar } from 'cli-progress';
import type { Progress } from '../functions/platform/services.js';

const LABELS: Readonly<Record<Progress['stage'], string>> = {
  ingest: 'Reading',
  score: 'Judging',
  detect: 'Detecting',
};

export interface ProgressBar {
  report(progress: Progress): void;
  stop(): void;
}

/** One bar on standard error, for the stage that is running. A pipe gets a line every ten seconds instead. */
export function progressBar(): ProgressBar {
  const bar = new SingleBar(
    {
      format: '{label} {bar} {percentage}% · {duration_formatted}',
      stream: process.stderr,
      clearOnComplete: true,
      noTTYOutput: true,
      notTTYSchedule: 10_000,
      // Line wrapping stays on, so that Ctrl-C leaves the terminal as it was.
      linewrap: true,
    },
    Presets.shades_classic,
  );
  let stage: Progress['stage'] | undefined;
  let done = 0;
  return {
    report(progress) {
      if (progress.stage !== stage) {
        if (!progress.total && !progress.advance) return;
        bar.stop();
        [stage, done] = [progress.stage, 0];
        bar.start(progress.total ?? 1, 0, { label: LABELS[stage].padEnd(9) });
      }
      done += progress.advance;
      bar.setTotal(Math.max(bar.getTotal(), progress.total ?? 0, done));
      bar.update(done);
    },
    stop: () => bar.stop(),
  };
}
