import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    runFolder: string;
  }
}

/** One folder holds all that a run writes. Workers are stopped without notice, so it is removed from here. */
export default function setup(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-test-'));
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
