type Name = 'token' | 'reviewer';

/** The fallback for a browser with storage disabled. It lasts until the next navigation. */
const unstored = new Map<Name, string>();

export function remember(name: Name, value: string): void {
  try {
    localStorage.setItem(name, value);
  } catch {
    unstored.set(name, value);
  }
}

/** Empty if there is none. */
export function recall(name: Name): string {
  try {
    return unstored.get(name) ?? localStorage.getItem(name) ?? '';
  } catch {
    return '';
  }
}
