import type { ComponentChildren, JSX } from 'preact';
import { openDisclosures } from '../view-state.js';
import type { Parent } from './layout.js';

interface DisclosureProps extends Parent {
  /** The key under which its open state is stored. Its position would not do, since that changes with the data. */
  readonly name: string;
  readonly summary: ComponentChildren;
  readonly class?: string;
  onToggle?(isOpen: boolean): void;
}

/** A `<details>` section that stays open after Back, a reload or a change of filters. */
export function Disclosure({ name, summary, children, onToggle, class: kind }: DisclosureProps): JSX.Element {
  function remember({ currentTarget: { open } }: { readonly currentTarget: HTMLDetailsElement }): void {
    openDisclosures[open ? 'add' : 'delete'](name);
    onToggle?.(open);
  }
  return (
    <details class={kind} open={openDisclosures.has(name)} onToggle={remember}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
