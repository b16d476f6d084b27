import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';
import { PRICE_TABLE } from './shared/base/price-table.ts';

// Runs before any bundled library, which would fail less clearly on an old Node.js.
const CLI_BANNER = `#!/usr/bin/env node
process.removeAllListeners('warning');
if (!process.getBuiltinModule?.('node:sqlite')) {
  console.error('acp-qualify needs Node.js 22.13 or later; this is ' + process.version + '.');
  process.exit(4);
}`;

/** CommonJS: a sandboxed preload can be nothing else, and the others start sooner that way. */
function nodeBundle(
  name: string,
  inputs: string[],
  output: Rolldown.OutputOptions = {},
): EnvironmentOptions {
  const names = { entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' };
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron'] },
    build: {
      outDir: `${import.meta.dirname}/dist/${name}`,
      emptyOutDir: true,
      target: 'node22',
      rolldownOptions: {
        input: inputs.map((input) => `${import.meta.dirname}/${input}`),
        output: { format: 'cjs', ...names, ...output },
      },
    },
  };
}

const evaluatedPriceTable: Plugin = {
  name: 'evaluated-price-table',
  load: {
    filter: { id: /shared\/base\/price-table\.ts$/ },
    handler: () => `export const PRICE_TABLE = ${JSON.stringify(PRICE_TABLE)};`,
  },
};

/** Each runs by itself, in the operator's Node.js, so they can share no module. */
const PROGRAMS = ['relay', 'hook', 'guard'];

export default defineConfig({
  root: 'renderer',
  logLevel: 'warn',
  plugins: [react(), evaluatedPriceTable],
  builder: {},
  environments: {
    client: {
      build: {
        outDir: '../dist/renderer',
        emptyOutDir: true,
        modulePreload: false,
        // The page is read from disk.
        chunkSizeWarningLimit: 1_000,
      },
    },
    main: nodeBundle('main', ['electron/main.ts', 'electron/window/store-thread.ts']),
    preload: nodeBundle('preload', ['electron/preload.ts']),
    programs: nodeBundle(
      'programs',
      PROGRAMS.map((name) => `electron/engine/programs/${name}.ts`),
    ),
    reader: nodeBundle('reader', ['electron/engine/session-files/reader-thread.ts']),
    cli: nodeBundle('cli', ['electron/cli/main.ts'], {
      entryFileNames: 'acp-qualify.cjs',
      postBanner: ({ isEntry }) => (isEntry ? CLI_BANNER : ''),
    }),
    // This follows the command line, whose build empties the folder that holds both.
    wideText: nodeBundle('cli/lazy', ['electron/cli/wide-text.ts']),
  },
});
