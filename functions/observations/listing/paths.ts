import { resolve, sep } from 'node:path';
import { type ArchiveKey, parseArchiveKey } from '../../platform/archive-key.js';
import { listFiles } from '../../platform/object-store/disk.js';
import type { Scope } from '../../platform/scope.js';
import { mayHoldMeasurements } from '../formats/entries.js';
import { coverageOf, hoursOf, isInScope, type Listed, type Listing, type Source } from './selection.js';

/** The country and test that a path is limited to, which are those of the key's folders that the path already names. */
function confinement(key: ArchiveKey, file: string, root: string): { country: string; test: string } {
  if (file === root) return key;
  if (!file.endsWith(key.key) || key.layout === 'canned') return { country: '', test: '' };
  const levelsBelow = file.slice(root.length).split('/').filter(Boolean).length;
  // Counted from the file: raw/day/hour/CC/test/file and jsonl/test/CC/day/00/file.
  const [countryLevel, testLevel] = key.layout === 'raw' ? [2, 1] : [3, 4];
  return { country: levelsBelow <= countryLevel ? key.country : '', test: levelsBelow <= testLevel ? key.test : '' };
}

/** The measurement files at and under some paths. A file that is named itself is read whatever it is called. */
export function listPaths(paths: readonly string[], scope: Scope): Listing {
  const sources = new Map<string, Source>();
  const covered = new Map<string, Listed[]>();
  let skipped = 0;
  const slashed = (path: string): string => path.replaceAll(sep, '/');
  for (const root of paths.map((path) => resolve(path))) {
    const listing = listFiles(root);
    skipped += listing.skipped;
    for (const { key: location, etag, size } of listing.files) {
      const file = slashed(location);
      if (listing.isFolder && (!mayHoldMeasurements(file) || /\/canned\/.*\.json\.gz$/.test(file))) {
        skipped++;
        continue;
      }
      const key = parseArchiveKey(file);
      if (key && !isInScope(key, scope)) continue;
      const object_key = key?.key ?? file;
      sources.set(location, { arrival_hour: key?.arrivalHour ?? 0, object_key, etag, size, location });
      if (!key) continue;
      const place = confinement(key, file, slashed(root));
      const name = [key.arrivalHour, key.layout, place.country, place.test].join();
      if (!covered.has(name)) covered.set(name, coverageOf(hoursOf(key), scope, place));
    }
  }
  return { sources: [...sources.values()], covered: [...covered.values()].flat(), skipped };
}
