import react from '@vitejs/plugin-react';
import { defineConfig, type ViteUserConfig } from 'vitest/config';

const web: ViteUserConfig = {
  root: 'web',
  plugins: [react()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: 'react', test: /node_modules.react(-dom)?[\\/]/ }] } },
    },
  },
  test: {
    root: import.meta.dirname,
    include: ['{server,shared,web}/**/*.test.ts'],
    testTimeout: 60_000,
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: '100%',
  },
};

// Everything but the native addon is bundled, so users install one dependency and start fast.
const server: ViteUserConfig = {
  ssr: { noExternal: true, external: ['better-sqlite3'] },
  build: {
    outDir: 'dist/server',
    target: 'node20',
    rolldownOptions: { input: { memdesk: 'server/cli/main.ts' } },
  },
};

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? server : web));
