import { existsSync } from 'node:fs';
import { MemdeskError } from '../../shared/errors.ts';
import type { FoundSources } from '../../shared/routes/imports.ts';
import { undecodableIn } from '../../shared/text/decode-text.ts';
import type { Importer, Place } from './importer.ts';
import { fileAt } from './memories/files.ts';
import type { Asked } from './memories/memory.ts';
import { NothingThere } from './memories/memory-source.ts';
import type { ImportSource } from './source.ts';
import { IMPORTERS } from './table.ts';

type Find = NonNullable<FoundSources['others']>[number];

async function usualPlaces(): Promise<[Importer, Place][]> {
  const places = IMPORTERS.map(async (row) => {
    // A folder that may not be listed is no reason to hide what the others hold.
    const own = (await row.places?.().catch(() => [])) ?? [];
    return own.filter(({ path }) => existsSync(path)).map((place): [Importer, Place] => [row, place]);
  });
  return (await Promise.all(places)).flat();
}

async function open(row: Importer, path: string, asked: Asked): Promise<ImportSource> {
  return (await row.load())({ ...asked, file: fileAt(path, asked.encoding) });
}

/** What each importer's usual places hold. One that holds nothing is left out. */
export async function findOthers(): Promise<Find[]> {
  const finds: Find[] = [];
  for (const [row, place] of await usualPlaces()) {
    const find: Find = { kind: row.name, ...place, facts: 0, failure: null };
    try {
      const source = await open(row, place.path, {});
      for await (const { facts = [] } of source.read({ warn() {}, progress() {} }, null)) find.facts += facts.length;
    } catch (error) {
      if (error instanceof NothingThere) continue;
      if (!(error instanceof MemdeskError)) throw error;
      const cause = undecodableIn(error)?.cause;
      find.failure = cause ? `${cause} Save it as UTF-8, or choose its encoding in the preview.` : error.message;
    }
    finds.push(find);
  }
  return finds;
}

export async function sourceFoundAt(path: string, asked: Asked): Promise<ImportSource> {
  const [row] = (await usualPlaces()).find(([, place]) => place.path === path) ?? [];
  if (!row) throw new MemdeskError('not_found', `No memory was found at ${path}. Reload the page.`);
  return open(row, path, asked);
}
