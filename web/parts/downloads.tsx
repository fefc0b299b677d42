import type { JSX } from 'preact';
import { apiHref, type Query } from '../api.js';
import type { Parent } from './layout.js';

/** The most that the API gives at once. */
export const MOST_ROWS = 10_000;
const MOST_FILES = 10;
const LONGEST_PART = 60;

/** A file's name, without its ending, from whatever tells it from other downloads. */
export function fileName(...parts: readonly unknown[]): string {
  return parts
    .flat()
    .filter((part) => part != null && part !== '')
    .map((part) =>
      String(part)
        .replace(/[^\w.]+/g, '-')
        .slice(0, LONGEST_PART),
    )
    .join('_');
}

interface CsvLinkProps extends Parent {
  readonly path: string;
  readonly query: Query;
  readonly name: string;
  /** What it holds, for those who cannot see where it stands. */
  readonly label: string;
}

export function CsvLink({ path, query, name, label, children = 'Download CSV' }: CsvLinkProps): JSX.Element {
  return (
    <a download={`${name}.csv`} title={label} href={apiHref(path, { ...query, format: 'CSV', cite: true })}>
      {children}
    </a>
  );
}

/** A file for each `MOST_ROWS` of a list. */
export function CsvLinks({ total, query, name, ...link }: CsvLinkProps & { readonly total: number }): JSX.Element {
  const files = Math.ceil(total / MOST_ROWS);
  const shown = Math.min(files, MOST_FILES);
  return (
    <p class="downloads">
      {Array.from({ length: shown }, (_, index) => (
        <CsvLink
          {...link}
          query={{ ...query, limit: MOST_ROWS, offset: index * MOST_ROWS }}
          name={files > 1 ? `${name}_${index + 1}` : name}
        >
          {files > 1 ? `CSV ${index + 1} of ${files}` : undefined}
        </CsvLink>
      ))}
      {files > shown && <span class="note">Narrow the range for the rest.</span>}
    </p>
  );
}
