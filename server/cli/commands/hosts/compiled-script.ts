import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { stateFolder, writeWhole } from '../../../hosts/coding/hook/state-folder.ts';
import { digest } from '../../../store/ids.ts';

type ModuleFunction = (exports: object, require: NodeJS.Require, filename: string, folder: string) => void;

export interface Loaded<Exports> {
  exports: Exports;
  /** Keeps what V8 has compiled so far for later processes, unless that was there already. */
  saveCompiled: () => void;
}

/** Like `require`, without compiling the file each time. Node has a cache of its own only from version 22. */
export function loadCompiled<Exports>(file: string): Loaded<Exports> {
  const path = join(stateFolder(), `${digest(file, process.execPath)}.v8`);
  // V8 refuses what another version compiled, but knows the source only by its length.
  const stamp = Buffer.from(`${statSync(file).mtimeMs}`.padEnd(32));
  const saved = existsSync(path) ? readFileSync(path) : undefined;
  const cachedData = saved?.subarray(0, stamp.length).equals(stamp) ? saved.subarray(stamp.length) : undefined;
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const exports = {};
  (script.runInThisContext() as ModuleFunction)(exports, createRequire(file), file, dirname(file));
  return {
    exports: exports as Exports,
    saveCompiled() {
      if (cachedData && !script.cachedDataRejected) return;
      try {
        writeWhole(path, Buffer.concat([stamp, script.createCachedData()]));
      } catch {
        // The next process is only slower.
      }
    },
  };
}
