// A file in `pages` is a page: `NAME.tsx` is at `/NAME`, and `NAME.detail.tsx` at `/NAME/ANYTHING`.
import type { JSX } from 'preact';

export interface DetailProps {
  /** The second segment of the path, decoded. */
  readonly name: string;
}

export interface MenuEntry {
  readonly title: string;
  /** Entries are shown in ascending order of this. */
  readonly position: number;
  /** Hides the entry on a site where nobody can sign in. Default: false. */
  readonly needsSignIn?: boolean;
}

/** What a page's file exports. */
export interface Page {
  default(props: DetailProps): JSX.Element;
  /** Default: the menu does not link to the page. */
  readonly menu?: MenuEntry;
}
