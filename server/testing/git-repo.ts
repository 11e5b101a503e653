import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';

const AUTHOR = ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.com'];

/** A real repository, untouched by the user's own git settings. */
export class GitRepo {
  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true });
    this.git(['init', '-q', '-b', 'main']);
  }

  git(args: string[], input = ''): string {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
    const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
    return execFileSync('git', [...AUTHOR, '-C', this.folder, ...args], { env, input, encoding: 'utf8' }).trim();
  }

  write(files: Record<string, string | Uint8Array>): this {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), content);
    }
    return this;
  }

  commit(message: string, files: Record<string, string | Uint8Array> = {}): this {
    this.write(files).git(['add', '-A']);
    this.git(['commit', '-q', '--allow-empty', '-m', message]);
    return this;
  }
}
