/** A collector's uid begins with the microsecond of receipt. Those that we make up, in the demo too, have only zeros there. */
const COLLECTOR_UID = /^\d{14}\.(?!0+_)\d{1,6}_[A-Z]{2}_[\w-]+_[0-9a-f]+$/i;
const LEGACY_UID = /^01\d{8}[0-9a-f]{30}$/;

/** A measurement's page in OONI Explorer, if the uid is one that OONI gave. */
export function explorerUrl(uid: string): string | undefined {
  return COLLECTOR_UID.test(uid) || LEGACY_UID.test(uid) ? `https://explorer.ooni.org/m/${uid}` : undefined;
}

type Value = string | number | boolean | null | undefined;
export type Query = Readonly<Record<string, Value | readonly Value[]>>;

/** An address with a query. A list repeats its parameter, and an empty value is left out. */
export function href(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}
