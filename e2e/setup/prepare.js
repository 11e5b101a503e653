// `npm install` in a checkout, `npm pack` and an install from git all come through here.
import { buildIfStale } from './build.js';
import { installPackages } from './dependencies.js';

installPackages();
buildIfStale();
