import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This module runs from the source tree, from `dist` and from a Lambda bundle: each has `package.json` at or above it. */
function findRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('The installation is incomplete: package.json is missing');
  return findRoot(dirname(folder));
}

/** The path of a file that ships with the package. */
export function assetPath(...segments: string[]): string {
  return join(findRoot(dirname(fileURLToPath(import.meta.url))), ...segments);
}

/** The build puts every file of `sql/` here, by name, in a Lambda bundle. Copies would add thousands of files to the package. */
declare const BUNDLED_SQL: Record<string, string> | undefined;
const bundled = typeof BUNDLED_SQL === 'undefined' ? undefined : BUNDLED_SQL;
const texts: Record<string, string> = bundled ?? {};

/** The names of the files in a folder of `sql/` and below it, sorted. Give the folder with its slash. */
export function sqlNames(folder = ''): string[] {
  if (bundled) return Object.keys(bundled).filter((name) => name.startsWith(folder));
  const files = readdirSync(assetPath('sql', folder), { recursive: true, encoding: 'utf8' });
  return files.flatMap((file) => /^(.+)\.sql$/.exec(folder + file)?.[1] ?? []).sort();
}

export function sqlText(name: string): string {
  return (texts[name] ??= readFileSync(assetPath('sql', `${name}.sql`), 'utf8').trim());
}

/**
 * The statement in `sql/<name>.sql`. Each comment of the form `/*{name}*\/` is replaced by that fragment.
 * Fragments are SQL made by our own code; values always go in query parameters.
 */
export function sql(name: string, fragments: Readonly<Record<string, string>> = {}): string {
  return sqlText(name).replace(/\/\*\{(\w+)\}\*\//g, (_, key: string) => {
    const fragment = fragments[key];
    if (fragment === undefined) throw new Error(`sql/${name}.sql needs the fragment "${key}"`);
    return fragment;
  });
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(assetPath('package.json'), 'utf8')) as { version: string }).version;
}
