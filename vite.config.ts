import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, type ViteUserConfig } from 'vitest/config';
import { routes } from './shared/routes/table.ts';

const license = { fileName: 'third-party-licenses.md' };
const WASM = 'ort-wasm-simd-threaded.wasm';

/** Not every package exports its package.json, so it cannot simply be resolved. */
function manifestOf(dependent: string, name: string): string {
  const folders = createRequire(dependent).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  if (!manifest) throw new Error(`${name} is not installed. If it is no longer bundled, drop it from vite.config.ts.`);
  return manifest;
}

/** `chain` leads from this project to a package, through those that depend on it. */
function licenseEntry(...chain: string[]): string {
  const manifest = chain.reduce(manifestOf, import.meta.url);
  const about = JSON.parse(readFileSync(manifest, 'utf8')) as { name: string; version: string; license: string };
  const text = readdirSync(dirname(manifest))
    .filter((file) => /licen[cs]e/i.test(file))
    .map((file) => readFileSync(join(dirname(manifest), file), 'utf8').trim())
    .join('\n\n');
  // Vite's file goes on to list what Vite itself bundles, none of which reaches a build.
  const [own = text] = text.split('# Licenses of bundled dependencies');
  return `\n## ${about.name} - ${about.version} (${about.license})\n\n${own.trim()}\n`;
}

/** Both write helpers of their own into a build. */
const bundlers = (): string[] => [licenseEntry('vite'), licenseEntry('vite', 'rolldown')];

/** glob and the MCP server are published with these already bundled in. */
const prebundled = (): string[] => [
  ...[
    ['minimatch'],
    ['minimatch', 'brace-expansion'],
    ['minimatch', 'brace-expansion', 'balanced-match'],
    ['minipass'],
    ['path-scurry'],
    ['path-scurry', 'lru-cache'],
  ].map((chain) => licenseEntry('@fastify/static', 'glob', ...chain)),
  // It is not installed, so there is no file to read.
  '\n## content-type - 1.0.5 (MIT)\n\nCopyright (c) 2015 Douglas Christopher Wilson\n',
];

/** Each language's list has its own authors. */
function wordLists(): string[] {
  const notices = join(dirname(manifestOf(import.meta.url, 'stopword')), 'dist/3rd-party.txt');
  return [`\n## The word lists in stopword\n\n${readFileSync(notices, 'utf8').trim()}\n`];
}

/** Its package has no licence file, and its WebAssembly is compiled from other libraries too. */
const onnxRuntime = (): string[] => [
  `
## ONNX Runtime (onnxruntime-web, and assets/${WASM})

Copyright (c) Microsoft Corporation

${readFileSync(new URL('LICENSE', import.meta.url), 'utf8')
  .replace(/^[^]*?(?=Permission is hereby granted)/, '')
  .trim()}

The notices of the libraries compiled into it: https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt
`,
];

/** Of the 145 MB in its package, the built-in model needs this file, and the loader that is bundled. */
function modelRuntime(): Plugin {
  return {
    name: 'model-runtime',
    generateBundle() {
      const source = readFileSync(createRequire(import.meta.url).resolve(`onnxruntime-web/${WASM}`));
      this.emitFile({ type: 'asset', fileName: `assets/${WASM}`, source });
    },
  };
}

/** Vite lists only the packages whose own files it read. This adds the rest. */
function moreLicenses(...sources: (() => string[])[]): Plugin {
  return {
    name: 'more-licenses',
    generateBundle: {
      order: 'post',
      handler(_options, bundle) {
        const list = bundle[license.fileName];
        if (list?.type !== 'asset') return this.error(`The build has no ${license.fileName}. Turn on build.license.`);
        list.source = [list.source, ...sources.flatMap((entries) => entries())].join('');
      },
    },
  };
}

const web: ViteUserConfig = {
  root: 'web',
  plugins: [react(), moreLicenses(bundlers)],
  // The page needs only these of the table, and would otherwise load and build every route's schemas.
  define: {
    ROUTE_ADDRESSES: Object.fromEntries(
      Object.entries(routes).map(([name, { method, path }]) => [name, { method, path }]),
    ),
  },
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    license,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    rolldownOptions: {
      treeshake: { manualPureFunctions: ['z'] },
      // The first screen's code is three files that the page names itself, so none waits for another to be read.
      // All of our own is in one of them, where it runs in the order of its imports.
      output: {
        codeSplitting: {
          groups: [
            { name: 'react', test: /node_modules.react(-dom)?[\\/]/ },
            { name: 'libraries', test: /node_modules/, tags: ['$initial'] },
            { name: 'first-screen', tags: ['$initial'] },
          ],
        },
      },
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
  plugins: [modelRuntime(), moreLicenses(bundlers, prebundled, wordLists, onnxRuntime)],
  ssr: { noExternal: true, external: ['better-sqlite3'] },
  build: {
    outDir: 'dist/server',
    target: 'node20',
    license,
    rolldownOptions: {
      input: { memdesk: 'server/cli/main.ts', 'assets/model-process': 'server/models/built-in/model-process.js' },
    },
  },
};

// A hook that no MCP server answers loads this on every prompt: one script, which V8 can keep compiled.
const hook: ViteUserConfig = {
  ssr: server.ssr,
  build: {
    outDir: 'dist/server',
    emptyOutDir: false,
    target: 'node20',
    minify: true,
    rolldownOptions: {
      input: 'server/hosts/coding/hook/alone.ts',
      treeshake: { moduleSideEffects: false, manualPureFunctions: ['z'], propertyReadSideEffects: false },
      output: { format: 'cjs', entryFileNames: 'hook.cjs', codeSplitting: false },
    },
  },
};

export default defineConfig(({ isSsrBuild, mode }) => (mode === 'hook' ? hook : isSsrBuild ? server : web));
