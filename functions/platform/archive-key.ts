import { fromIso, MINUTE, type Seconds } from './time.js';

/** How long after its end an hour is assumed to be fully uploaded. The uploader starts at minute 10, and writes no marker. */
export const UPLOAD_SECONDS = 30 * MINUTE;

/** What the key of an object says about the measurements in it. */
export interface ArchiveKey {
  /** The key as the bucket has it, without whatever lies above the tree. */
  readonly key: string;
  readonly layout: 'raw' | 'jsonl' | 'canned';
  /** The hour of arrival under `raw`. The older layouts give only a day, and this is its first hour. */
  readonly arrivalHour: Seconds;
  /** Empty if the object may hold any. */
  readonly country: string;
  /** In the form of `compactTestName`. Empty if the object may hold any. */
  readonly test: string;
}

/** A test's name as keys and uids spell it: `web_connectivity` is `webconnectivity`. */
export function compactTestName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}

// A collector accepts digits in a country code.
const RAW = /(?:^|\/)(?<key>raw\/(?<day>\d{8})\/(?<hour>\d\d)\/(?<cc>[a-z\d]{2})\/(?<test>[\w-]+)\/[^/]+)$/i;
const JSONL = /(?:^|\/)(?<key>jsonl\/(?<test>[\w-]+)\/(?<cc>[a-z\d]{2})\/(?<day>\d{8})\/\d\d\/[^/]+)$/i;
const CANNED =
  /(?:^|\/)(?<key>canned\/(?<day>\d{4}-\d\d-\d\d)\/(?:(?<test>\w+)\.\d+\.tar\.lz4|\d{8}T\d{6}Z-(?<cc>[a-z]{2})-AS\d+-(?<reported>\w+)-[^/]+|[^/]+))$/i;
const RAW_NAME = /(?:^|\/)((\d{8})(\d\d)_([A-Z\d]{2})_([a-z0-9]+)\.n\d+\.\d+\.[^/]+)$/;
const JSONL_NAME = /(?:^|\/)((\d{8})_([A-Z\d]{2})_([a-z0-9]+)\.[lx]\.[0-9a-f]+\.[^/]+)$/;

function inTree(path: string): ArchiveKey | undefined {
  const groups = (RAW.exec(path) ?? JSONL.exec(path) ?? CANNED.exec(path))?.groups ?? {};
  const { key, day = '', hour = '00', cc = '', reported = '', test = reported } = groups;
  const arrivalHour = fromIso(`${day.replace(/^(\d{4})(\d\d)/, '$1-$2-')}T${hour}:00:00Z`);
  if (key === undefined || !(arrivalHour > 0 && arrivalHour < 2 ** 32)) return undefined;
  // The patterns admit only these three first folders.
  const layout = key.slice(0, key.indexOf('/')).toLowerCase() as ArchiveKey['layout'];
  return { key, layout, arrivalHour, country: cc.toUpperCase(), test: compactTestName(test) };
}

/** Reads a key of any era, or a path that ends in one. A file downloaded on its own still has its key in its name. */
export function parseArchiveKey(path: string): ArchiveKey | undefined {
  const keyed = inTree(path);
  if (keyed) return keyed;
  const raw = RAW_NAME.exec(path);
  if (raw) return inTree(`raw/${raw[2]}/${raw[3]}/${raw[4]}/${raw[5]}/${raw[1]}`);
  const converted = JSONL_NAME.exec(path);
  return converted ? inTree(`jsonl/${converted[4]}/${converted[3]}/${converted[2]}/00/${converted[1]}`) : undefined;
}
