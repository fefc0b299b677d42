import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This module runs from the source tree, from `dist` and from a Lambda bundle: each has `sql/` at or above it. */
function findRoot(folder: string): string {
  if (existsSync(join(folder, 'sql', 'migrations'))) return folder;
  if (dirname(folder) === folder) throw new Error('The installation is incomplete: sql/migrations is missing');
  return findRoot(dirname(folder));
}

/** The path of a file that ships with the package. */
export function assetPath(...segments: string[]): string {
  return join(findRoot(dirname(fileURLToPath(import.meta.url))), ...segments);
}

const statements = new Map<string, string>();

/**
 * The statement in `sql/<name>.sql`. Each comment of the form `/*{name}*\/` is replaced by that fragment.
 * Fragments are SQL made by our own code; values always go in query parameters.
 */
export function sql(name: string, fragments: Readonly<Record<string, string>> = {}): string {
  const text = statements.get(name) ?? readFileSync(assetPath('sql', `${name}.sql`), 'utf8').trim();
  statements.set(name, text);
  return text.replace(/\/\*\{(\w+)\}\*\//g, (_, key: string) => {
    const fragment = fragments[key];
    if (fragment === undefined) throw new Error(`sql/${name}.sql needs the fragment "${key}"`);
    return fragment;
  });
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(assetPath('package.json'), 'utf8')) as { version: string }).version;
}
