import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { REPORT_FILES } from '../../functions/api/report/files.js';
import { loadConfig } from '../../functions/platform/config.js';
import { UsageError } from '../../functions/platform/errors.js';
import { localServices } from '../../functions/platform/services.js';
import { parseTime } from '../../functions/platform/time.js';
import { openOrExplain } from '../open.js';
import { progressBar } from '../progress.js';
import { differences } from '../reproduce/figures.js';
import { checksumOf, type Manifest, readManifest } from '../reproduce/manifest.js';
import { findObjects, type Sought } from '../reproduce/objects.js';
import { rebuild } from '../reproduce/rebuild.js';
import { counted, print } from '../terminal.js';
import { writeReport } from './report.js';

const MOST_LINES = 20;

function printList(title: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  print(title);
  for (const line of lines.slice(0, MOST_LINES)) print(`  ${line}`);
  if (lines.length > MOST_LINES) print(`  and ${lines.length - MOST_LINES} more`);
}

/** The files in the folder that differ from the manifest, each with the difference. */
async function alteredFiles({ files }: Manifest, folder: string): Promise<Map<string, string>> {
  const altered = new Map<string, string>();
  for (const [name, sha256] of Object.entries(files)) {
    const found = await checksumOf(join(folder, name)).catch(() => undefined);
    if (found !== sha256) altered.set(name, `${name} ${found ? 'has another checksum' : 'is missing'}`);
  }
  return altered;
}

function faultsOfObjects(found: readonly Sought[]): string[] {
  return found.flatMap(({ object: { key, is_abroad }, path, differs }) => {
    const name = `${key}${is_abroad ? ', of another country,' : ''}`;
    return differs ? `${name} has another checksum` : path ? [] : `${name} is missing`;
  });
}

function gapsOf({ left_out: { objects, imported_rows, undetected_days } }: Manifest): string[] {
  return [
    objects > 0 && `the manifest had no room for ${counted(objects, 'further object')}`,
    imported_rows > 0 && `the report used ${counted(imported_rows, 'imported row')}, which no object holds`,
    undetected_days > 0 && `the analysis of ${counted(undetected_days, 'day')} was not up to date when it was made`,
  ].filter((line) => line !== false);
}

interface Work {
  readonly folder: string;
  readonly found: readonly Sought[];
  readonly data: string;
  readonly out: string;
}

/** Rebuilds the report and returns its manifest. Local settings are ignored, so no alert can be sent. */
async function reportAgain(manifest: Manifest, { data, out, ...inputs }: Work): Promise<Manifest> {
  const { probe_cc, from, to, dashboard_url } = manifest.report;
  const config = loadConfig({}, { clickhouse: { data }, alerts: { dashboard_url } });
  const { db } = await openOrExplain(config);
  const bar = progressBar();
  try {
    const services = localServices({ config, db, progress: bar.report });
    await rebuild(services, manifest, inputs);
    await writeReport(services, { probe_cc, range: { from: parseTime(from), to: parseTime(to) } }, out);
    return readManifest(out).manifest;
  } finally {
    bar.stop();
    await db.close();
  }
}

/** Prints how the two manifests differ, and returns whether the report was reproduced. */
function compare(manifest: Manifest, again: Manifest, inputs: readonly string[]): boolean {
  const code = differences(
    { version: manifest.version, ...manifest.parameters },
    { version: again.version, ...again.parameters },
  );
  const figures = differences(manifest.figures, again.figures);
  const files = Object.keys(REPORT_FILES).filter((name) => manifest.files[name] !== again.files[name]);
  // Another version of oonipipe may word the report differently, and names itself in it.
  const holds = figures.length === 0 && (files.length === 0 || code.length > 0);
  printList('This oonipipe is not the one that made the report:', code);
  printList('Not all inputs are as they were:', [...inputs, ...(holds ? [] : gapsOf(manifest))]);
  printList('These figures differ:', figures);
  if (figures.length === 0) printList('The figures are the same, but these files come out otherwise:', files);
  return holds;
}

async function reproduce(given: string, paths: string[], flags: { data?: string; out?: string }): Promise<boolean> {
  const { manifest, path } = readManifest(given);
  const folder = dirname(path);
  if (flags.data && existsSync(flags.data) && readdirSync(flags.data).length > 0)
    throw new UsageError(`A report is reproduced in an empty database, and ${flags.data} is not empty`);
  if (flags.out && resolve(flags.out) === resolve(folder))
    throw new UsageError('--out would overwrite the report that is being checked');
  const altered = await alteredFiles(manifest, folder);
  printList('The folder is not as its manifest describes it:', [...altered.values()]);
  if ([...altered.keys()].some((name) => name.startsWith('reference/'))) return false;

  const scratch = mkdtempSync(join(tmpdir(), 'oonipipe-reproduce-'));
  try {
    const found = await findObjects(manifest.objects, {
      ...(paths.length > 0 ? { paths } : { paths: [folder], archive: loadConfig(process.env).archive }),
      folder: join(scratch, 'objects'),
    });
    if (found.length > 0 && found.every(({ path }) => !path)) {
      printList('No object was found. Give the files or folders that hold them:', faultsOfObjects(found));
      return false;
    }
    const { data = join(scratch, 'data'), out = join(scratch, 'report') } = flags;
    const again = await reportAgain(manifest, { folder, found, data, out });
    if (!compare(manifest, again, faultsOfObjects(found)) || altered.size > 0) return false;
    const n_figures = Object.values(manifest.figures).flatMap(Object.keys).length;
    const n_objects = found.filter(({ path }) => path).length;
    print(`Reproduced: all ${counted(n_figures, 'figure')} are the same, from ${counted(n_objects, 'object')}.`);
    return true;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function define(command: Command): void {
  command
    .argument('<manifest>', "a report's manifest.json, or its folder")
    .argument('[path...]', "files and folders that hold its objects (default: the report's folder, and the S3 archive)")
    .option('--out <dir>', 'keep the report as it comes out now in this folder')
    .action(async (given: string, paths: string[]) => {
      if (await reproduce(given, paths, command.optsWithGlobals())) return;
      print('Not reproduced.');
      process.exitCode = 1;
    });
}
