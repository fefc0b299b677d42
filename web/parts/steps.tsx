import type { ComponentChildren, JSX } from 'preact';

/** One step of a visit, as a line. */
export interface Step {
  readonly name: string;
  readonly text: string;
  readonly isFailure: boolean;
}

export function step(name: string, failure: string | null, success: string | false | null): Step[] {
  const text = [success, failure].filter(Boolean).join('; ');
  return text ? [{ name, text, isFailure: Boolean(failure) }] : [];
}

export function Steps({
  steps,
  otherwise,
}: {
  readonly steps: readonly Step[];
  readonly otherwise?: ComponentChildren;
}): JSX.Element {
  if (steps.length === 0) return <span class="note">{otherwise}</span>;
  return (
    <>
      {[...new Map(steps.map((each) => [each.name + each.text, each])).values()].map(({ name, text, isFailure }) => (
        <div class={isFailure ? 'step failed' : 'step'}>
          <b>{name}</b> {text}
        </div>
      ))}
    </>
  );
}
