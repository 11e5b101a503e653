// `npm start`: installs and builds whatever is missing, then becomes `memdesk serve`.
import { pathToFileURL } from 'node:url';
import { BUILT_CLI, buildIfStale } from './build.js';
import { installPackages, installSqlite } from './dependencies.js';

installPackages();
installSqlite();
buildIfStale();

// npm moves to the checkout's root, but a relative --db means the folder where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(1, 1, BUILT_CLI, 'serve', '--demo-if-missing');
await import(pathToFileURL(BUILT_CLI).href);
