// `npm install` in a checkout, `npm pack` and an install from git all come through here.
import { buildIfStale } from './build.js';
import { fail } from './commands.js';
import { installPackages } from './dependencies.js';

const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (isFromGit && global === 'true' && copies !== 'true') {
  fail(
    'npm would link this global install to a temporary clone, and then delete it. Add --install-links and try again.',
  );
}

installPackages();
buildIfStale();
