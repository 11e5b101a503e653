import { createInterface } from 'node:readline/promises';
import { MemdeskError } from '../../../shared/errors.ts';
import { KINDS } from '../../../shared/forget-kinds.ts';
import {
  type ForgetItem,
  type ForgetPreview,
  type ForgetReceipt,
  type ForgetTarget,
  forgetItemSchema,
} from '../../../shared/schemas/forget.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { OPERATOR } from '../../review/draft.ts';
import { forget as forgetInStore, previewForget } from '../../review/forget/forget.ts';
import { deleteCopies } from '../../store/safekeeping/copies.ts';
import type { Invocation } from '../command.ts';
import { note, paint, plain, print, table } from '../output.ts';
import { openAndReportBackup, reading } from '../stores.ts';

type ForgetInvocation = Invocation<
  ForgetTarget & {
    dryRun?: boolean;
    apply?: boolean;
    yes?: boolean;
    keep?: string[];
    also?: string[];
    deleteBackups?: boolean;
  }
>;

const REASONS: Record<ForgetItem['reason'], string> = {
  target: 'named',
  mention: 'mentions it',
  derived: 'rests on it',
  source: 'its source',
  copy: 'holds a copy',
};

function previewLines({ title, items }: ForgetPreview): string[] {
  const rows = items.map(({ key, kind, optional, ticked, reason, text, where }) => [
    ticked ? 'erase' : 'keep',
    optional ? key : KINDS[kind].one,
    REASONS[reason],
    where ? `${text} (${where})` : text,
  ]);
  const hint = items.some(({ optional }) => optional)
    ? ['Untick an item with --keep KEY, or tick one with --also KEY.']
    : [];
  const erased = items.filter(({ ticked }) => ticked).length;
  return [
    paint('bold', plain(`Forget ${title}`)),
    ...table(['WILL', 'KEY', 'WHY', 'WHAT'], rows),
    '',
    `${plural(erased, 'item')} to erase, and ${formatNumber(items.length - erased)} to keep.`,
    ...hint,
  ];
}

function receiptLines({ erased, kept, backups, deleted_backups, untouched }: ForgetReceipt): string[] {
  const counts = forgetItemSchema.shape.kind.options.flatMap((kind) =>
    erased[kind] ? plural(erased[kind], KINDS[kind].one, KINDS[kind].many) : [],
  );
  const listed = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', heading, ...lines.map((line) => plain(`  ${line}`))] : [];
  return [
    `Erased: ${counts.join(', ')}.${kept > 0 ? ` Kept ${plural(kept, 'item')}.` : ''}`,
    ...listed('Deleted these backups:', deleted_backups),
    ...listed("Memdesk's own backups, which may still hold it:", backups),
    ...listed('Memdesk did not touch:', untouched),
  ];
}

async function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D both mean no.
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return answer.trim().toLowerCase();
}

async function confirm(preview: ForgetPreview): Promise<void> {
  if (!process.stdin.isTTY)
    throw new MemdeskError(
      'invalid',
      'Forgetting has no undo, so it needs confirmation. Check --dry-run, then add --yes.',
    );
  process.stderr.write(`${previewLines(preview).join('\n')}\n\n`);
  preview.warnings.forEach(note);
  if ((await answerTo('Type "forget" to go on: ')) !== 'forget')
    throw new MemdeskError('invalid', 'Nothing was erased.');
}

export async function forget(invocation: ForgetInvocation): Promise<void> {
  const { db, peer, session, message, fact, keep = [], also = [], yes, deleteBackups = false } = invocation;
  if (!invocation.dryRun && !invocation.apply)
    throw new MemdeskError('invalid', 'Say what to do: add --dry-run to see what would go, or --apply to erase it.');
  const target = { peer, session, message, fact };
  const preview = reading(db, (store) => previewForget(store, target, { keep, also }));
  if (invocation.dryRun)
    return print(invocation, preview, () => [...previewLines(preview), '', ...preview.warnings.map(plain)]);

  if (yes) preview.warnings.forEach(note);
  else await confirm(preview);
  const store = await openAndReportBackup(db);
  store.preferSpeedToMemory();
  const request = { ...target, keep, also, seen: yes ? undefined : preview.seen, delete_backups: deleteBackups };
  const receipt = await forgetInStore(store, request, OPERATOR).finally(() => store.close());
  print(invocation, receipt, receiptLines);
  receipt.warnings.forEach(note);
  if (!receipt.complete) process.exitCode = 1;

  const { backups } = receipt;
  if (backups.length === 0) return;
  if (yes) note("Memdesk's own backups were kept. Delete them yourself, or next time add --delete-backups.");
  else if ((await answerTo(`Delete ${plural(backups.length, 'backup')}? [y/N] `)).startsWith('y'))
    note(`Deleted ${plural(deleteCopies(db, backups).length, 'backup')}.`);
}
