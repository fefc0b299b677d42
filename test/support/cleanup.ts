// A worker runs many test files and loads each module once, so a module cannot register hooks when it is loaded.

type Cleanup = () => unknown;

const afterFile: Cleanup[] = [];
let afterTest: Cleanup[] | undefined;

async function runInReverse(cleanups: Cleanup[]) {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export const whenFileEnds = (cleanup: Cleanup) => void afterFile.push(cleanup);

/** Runs when the present test ends. Outside a test, it runs when the file ends. */
export const whenScopeEnds = (cleanup: Cleanup) => void (afterTest ?? afterFile).push(cleanup);

/** Returns the function that ends the test. */
export function startTest() {
  const own = (afterTest = []);
  return () => {
    afterTest = undefined;
    return runInReverse(own);
  };
}

export const endFile = () => runInReverse(afterFile);
