#!/usr/bin/env node
import { join } from 'node:path';
import { commandIn } from './command.ts';

const args = process.argv.slice(2);
// Only this file is sure of its place in the bundle, so it says where the other parts are.
const installation = {
  webRoot: join(import.meta.dirname, '..', 'web'),
  hookScript: join(import.meta.dirname, 'hook.cjs'),
};
if (commandIn(args) === 'hook') await (await import('./commands/hosts/hook.ts')).hook({ args, ...installation });
else await (await import('./program.ts')).runProgram(args, installation);
