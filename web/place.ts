// A page is drawn after it has loaded, which is too late for the browser to put the reader back where they were.

interface Place {
  readonly top: number;
  /** Of each fold in the page, in order. */
  readonly open: readonly boolean[];
}

const folds = (): HTMLDetailsElement[] => [...document.querySelectorAll('details')];
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 50));

async function drawn(): Promise<void> {
  do await pause();
  while (document.querySelector('.loading, .chart:empty'));
}

async function returnTo({ top, open }: Place): Promise<void> {
  await drawn();
  // A fold may hold folds, which are drawn when it opens.
  for (const [index, isOpen] of open.entries()) {
    const fold = folds()[index];
    if (!fold || !isOpen) continue;
    fold.open = true;
    await drawn();
  }
  scrollTo({ top });
}

/** On Back and on a reload, opens what was open and scrolls to where the reader was. */
export function keepPlace(): void {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  try {
    const kept = sessionStorage.getItem(location.href);
    if (kept && arrival?.type !== 'navigate') void returnTo(JSON.parse(kept) as Place);
    addEventListener('pagehide', () => {
      const place: Place = { top: scrollY, open: folds().map(({ open }) => open) };
      sessionStorage.setItem(location.href, JSON.stringify(place));
    });
  } catch {
    // A browser that is set to keep nothing refuses the storage. The page works without.
  }
}
