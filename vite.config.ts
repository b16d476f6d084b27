import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Rolldown } from 'vite';

// Runs before any bundled library, which would fail less clearly on an old Node.js.
const CLI_BANNER = `#!/usr/bin/env node
process.removeAllListeners('warning');
if (!process.getBuiltinModule?.('node:sqlite')) {
  console.error('acp-qualify needs Node.js 22.13 or later; this is ' + process.version + '.');
  process.exit(4);
}`;

function nodeBundle(
  name: string,
  input: string,
  output: Rolldown.OutputOptions,
): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron'] },
    build: {
      outDir: `${import.meta.dirname}/dist/${name}`,
      emptyOutDir: true,
      target: 'node22',
      rolldownOptions: { input: `${import.meta.dirname}/${input}`, output },
    },
  };
}

export default defineConfig({
  root: 'renderer',
  logLevel: 'warn',
  plugins: [react()],
  builder: {},
  environments: {
    client: { build: { outDir: '../dist/renderer', emptyOutDir: true, modulePreload: false } },
    main: nodeBundle('main', 'electron/main.ts', { entryFileNames: 'main.js' }),
    // A sandboxed preload cannot be an ES module.
    preload: nodeBundle('preload', 'electron/preload.ts', {
      format: 'cjs',
      entryFileNames: 'preload.cjs',
    }),
    cli: nodeBundle('cli', 'electron/cli/main.ts', {
      // Importing a built-in as an ES module loads all of its lazy parts, which slows the start.
      format: 'cjs',
      entryFileNames: 'acp-qualify.cjs',
      codeSplitting: false,
      postBanner: CLI_BANNER,
    }),
  },
});
