import type { ComponentChildren, JSX } from 'preact';
import { openFolds } from '../place.js';
import type { Parent } from './layout.js';

interface FoldProps extends Parent {
  /** What it holds. It is remembered by this, since other data may put it elsewhere on the page. */
  readonly name: string;
  readonly summary: ComponentChildren;
  readonly class?: string;
  onToggle?(isOpen: boolean): void;
}

/** A fold that is open again after Back, a reload or Show. */
export function Fold({ name, summary, children, onToggle, class: kind }: FoldProps): JSX.Element {
  function remember({ currentTarget: { open } }: { readonly currentTarget: HTMLDetailsElement }): void {
    openFolds[open ? 'add' : 'delete'](name);
    onToggle?.(open);
  }
  return (
    <details class={kind} open={openFolds.has(name)} onToggle={remember}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
