// Loaded into the bridge with --import. The setting belongs to a connection, so only its own process can read it.
import { writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';

// oxlint-disable-next-line typescript/unbound-method -- It is called with its `this` below.
const { close } = Database.prototype;

Database.prototype.close = function () {
  if (this.open && !this.readonly && !this.memory)
    writeFileSync('synchronous', String(this.pragma('synchronous', { simple: true })));
  return close.call(this);
};
