#!/usr/bin/env node
import { join } from 'node:path';
import { runProgram } from './program.ts';

// Only this file is sure of its place in the bundle, so it says where the dashboard is.
await runProgram(process.argv.slice(2), { webRoot: join(import.meta.dirname, '..', 'web') });
