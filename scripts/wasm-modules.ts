import asc from 'assemblyscript/asc';

/** Each source in AssemblyScript, and the file that it is compiled to. */
const MODULES = {
  'assembly/sieve.ts': 'rules/fingerprints/sieve-wasm.ts',
};

const FLAGS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--outFile', 'out.wasm'];

async function compile(source: string): Promise<string> {
  let base64 = '';
  const { error, stderr } = await asc.main([source, ...FLAGS], {
    writeFile: (_, contents) => void (base64 = Buffer.from(contents).toString('base64')),
  });
  if (error) throw new Error(`${source} does not compile:\n${stderr}`);
  return base64;
}

/** Each WebAssembly module as a TypeScript file, so that it goes into every bundle like any other code. */
export async function wasmModules(): Promise<[path: string, text: string][]> {
  const files: [string, string][] = [];
  for (const [source, path] of Object.entries(MODULES)) {
    const header = `// Generated from ${source} by \`npm run generate\`.`;
    files.push([
      path,
      `${header}\nexport const WASM: Buffer<ArrayBuffer> = Buffer.from('${await compile(source)}', 'base64');\n`,
    ]);
  }
  return files;
}
