import type { JSX } from 'preact';
import { apiHref, type Query } from '../api.js';
import type { Parent } from './layout.js';

/** The API's largest page size. */
export const MAX_ROWS = 10_000;
const MAX_FILES = 10;
const LONGEST_PART = 60;

/** Joins the values that identify a download into a safe file name, without an extension. */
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
  /** A description of the file, for screen readers. */
  readonly label: string;
}

export function CsvLink({ path, query, name, label, children = 'Download CSV' }: CsvLinkProps): JSX.Element {
  return (
    <a download={`${name}.csv`} title={label} href={apiHref(path, { ...query, format: 'CSV', cite: true })}>
      {children}
    </a>
  );
}

/** Download links for a list, split into files of `MAX_ROWS` rows. */
export function CsvLinks({ total, query, name, ...link }: CsvLinkProps & { readonly total: number }): JSX.Element {
  const files = Math.ceil(total / MAX_ROWS);
  const shown = Math.min(files, MAX_FILES);
  return (
    <p class="downloads">
      {Array.from({ length: shown }, (_, index) => (
        <CsvLink
          {...link}
          query={{ ...query, limit: MAX_ROWS, offset: index * MAX_ROWS }}
          name={files > 1 ? `${name}_${index + 1}` : name}
        >
          {files > 1 ? `CSV ${index + 1} of ${files}` : undefined}
        </CsvLink>
      ))}
      {files > shown && <span class="note">Narrow the range for the rest.</span>}
    </p>
  );
}
