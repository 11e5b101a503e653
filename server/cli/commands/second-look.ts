import { MemdeskError } from '../../../shared/errors.ts';
import type { SecondLookPacket, SecondLookResult } from '../../../shared/schemas/second-look.ts';
import { plural } from '../../../shared/text/text.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { runVerdicts } from '../../patches/second-look/patch.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { type EncodingFlag, readJsonFile } from '../files.ts';
import type { ModeFlags } from '../modes.ts';
import { note, paint, plain, print } from '../output.ts';
import { reading, writing } from '../stores.ts';

export function packet(invocation: Invocation<{ observer?: string; limit: number; maxChars: number }>): void {
  const { db, observer, limit, maxChars } = invocation;
  const built = reading(db, (store) =>
    secondLookPacket(store, { agentId: optionalPeerId(store, observer) }, { limit, max_chars: maxChars }),
  );
  print(invocation, built, packetLines);
}

function packetLines({ instructions, items, remaining }: SecondLookPacket): string[] {
  if (items.length + remaining === 0) return ['No fact is due for a second look.'];
  return [
    ...instructions.split('\n'),
    ...items.flatMap(({ id, content, subject, date, turns, related }) => [
      '',
      `${paint('bold', plain(`[${id}] about ${subject}, ${date}:`))} ${plain(content)}`,
      ...turns.map(({ speaker, role, said_on, content: said }) =>
        plain(`  ${speaker} (${role}${said_on ? `, cited, said_on ${said_on}` : ''}): ${said}`),
      ),
      ...related.map((fact) => paint('dim', plain(`  related [${fact.id}] ${fact.content}`))),
    ]),
    ...(remaining > 0 ? ['', `${plural(remaining, 'more fact is', 'more facts are')} due.`] : []),
  ];
}

export async function applyPatch(invocation: Invocation<ModeFlags & EncodingFlag>): Promise<void> {
  const { db, dryRun, apply, propose } = invocation;
  if (!dryRun && !apply && !propose)
    throw new MemdeskError('invalid', 'Say what to do: add --dry-run to check the verdicts, or --apply to keep them.');
  const patch = await readJsonFile(invocation.args[0] ?? '', invocation);
  // Rehearsed read-only first, so that a bad patch is not what migrates a store.
  const rehearsal = reading(db, (store) => runVerdicts(store, {}, patch, 'dry-run'));
  const result: SecondLookResult =
    dryRun || rehearsal.kept.length === 0
      ? { ...rehearsal, mode: dryRun ? 'dry-run' : 'apply' }
      : await writing(db, (store) => runVerdicts(store, {}, patch, 'apply'));

  print(invocation, result, resultLines);
  if (result.validation.valid) return;
  process.exitCode = 1;
  note('The patch is not valid, so nothing was written. Fix this and run it again:');
  for (const error of result.validation.errors) note(`  ${error}`);
}

function resultLines({ mode, validation, kept, dropped }: SecondLookResult): string[] {
  if (!validation.valid) return [];
  const flags = kept.filter(({ verdict }) => verdict !== 'ok').length;
  const counts = `${plural(kept.length, 'verdict')}, with ${plural(flags, 'flag')}`;
  return [
    ...dropped.map(({ index, id, message }) => `Dropped verdicts[${index}]${id ? ` (${id})` : ''}: ${message}`),
    ...validation.warnings,
    mode === 'apply' ? `Kept ${counts}.` : `This was a dry run. Use --apply to keep ${counts}.`,
  ];
}
