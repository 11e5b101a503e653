import { sendingNotice } from '../../../shared/schemas/meaning.ts';
import { describeIndexed, describePreparing, isFarBehind } from '../../../shared/schemas/progress.ts';
import { secondLookNotice } from '../../../shared/schemas/second-look.ts';
import { SETTING_NAMES, settingsSchema } from '../../../shared/schemas/settings.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { plural } from '../../../shared/text/text.ts';
import { hermesStatus } from '../../agent/hermes-status.ts';
import { viewReminder } from '../../hosts/hermes/reminder/state.ts';
import { scanInPassing } from '../../review/findings/scan.ts';
import { changeSettings, checkedSetting, settingNamed } from '../../review/settings.ts';
import { statusOf } from '../../review/status.ts';
import { storeExists } from '../../store/connection/open.ts';
import { allSettings } from '../../store/tables/settings.ts';
import type { Invocation } from '../command.ts';
import { advice, note, paint, plain, print } from '../output.ts';
import { createOrWarn, reading, writing } from '../stores.ts';
import { healthLines } from './findings.ts';

const SHADOW_NOTICE =
  'Shadow mode is on: no memory is injected. "memdesk config set recall.shadow false" turns it off.';

export function status(invocation: Invocation): void {
  const {
    version: _version,
    read_only: _readOnly,
    ...result
  } = reading(invocation.db, (store) => {
    scanInPassing(store);
    return { ...statusOf(store), hermes: hermesStatus(store) };
  });
  const { counts, oldest_pending_days, preparing, indexed, hermes } = result;
  const age = oldest_pending_days === null ? '' : `, the oldest for ${plural(oldest_pending_days, 'day')}`;
  print(invocation, result, () => [
    plain(result.db_path),
    [
      plural(counts.peers, 'peer'),
      plural(counts.sessions, 'session'),
      plural(counts.messages, 'message'),
      plural(counts.facts, 'fact'),
    ].join(', '),
    `${plural(counts.pending_proposals, 'proposal')} waiting${age}`,
    plural(counts.open_questions, 'open identity question'),
    ...(hermes.pending_writes > 0
      ? [`${plural(hermes.pending_writes, 'write')} waiting in Hermes: send it /memory pending`]
      : []),
    ...healthLines(result.findings),
    ...hermes.platforms
      .filter(({ used_by }) => used_by === 'unknown')
      .map(({ name }) => paint('yellow', plain(advice(`${name} gets no private memory. "memdesk doctor" says why.`)))),
    ...(result.shadow ? [paint('yellow', plain(advice(SHADOW_NOTICE)))] : []),
    ...(preparing ? [describePreparing(preparing)] : []),
    ...(isFarBehind(indexed)
      ? [plain(advice(`The search index has ${describeIndexed(indexed)}. "memdesk index" completes it.`))]
      : []),
  ]);
}

export function list(invocation: Invocation): void {
  print(invocation, reading(invocation.db, allSettings), (settings) =>
    SETTING_NAMES.flatMap((name) => [
      `${name} = ${String(settings[name])}`,
      paint('dim', `  ${settingsSchema.shape[name].description}`),
    ]),
  );
}

export function get(invocation: Invocation): void {
  const name = settingNamed(invocation.args[0] ?? '');
  print(invocation, reading(invocation.db, allSettings)[name], (value) => [String(value)]);
}

function noteSecondLook(db: string): void {
  const { 'checks.url': url, 'checks.model': model } = reading(db, allSettings);
  if (url) note(`${secondLookNotice(url, model)}${model ? '' : ' It starts once checks.model is set.'}`);
}

function noteReminder(db: string): void {
  const { to, obstacle } = reading(db, viewReminder);
  note(obstacle === null ? `The reminder goes to ${to}.` : `No reminder can be sent yet. ${obstacle}`);
}

export async function set(invocation: Invocation): Promise<void> {
  const [key = '', text = ''] = invocation.args;
  const parsed = parseStored(text) ?? text;
  // An id or a model's name may be all digits.
  const isText = typeof settingsSchema.shape[settingNamed(key)].parse(undefined) === 'string';
  const [name, value] = checkedSetting(key, isText && typeof parsed === 'number' ? text : parsed);
  // A policy is worth setting before an agent's first turn, which is what would create the store.
  if (!storeExists(invocation.db)) {
    createOrWarn(invocation.db).close();
    note(`Created a store at ${invocation.db}`);
  }
  await writing(invocation.db, (store) => changeSettings(store, { [name]: value }));
  const { 'embeddings.url': url, 'embeddings.model': model } = reading(invocation.db, allSettings);
  if (url && (name === 'embeddings.url' || name === 'embeddings.model')) note(sendingNotice(url, model));
  if (name.startsWith('checks.')) noteSecondLook(invocation.db);
  if (name === 'reminder.enabled' && value) noteReminder(invocation.db);
  print(invocation, { [name]: value }, () => [`${name} = ${String(value)}`]);
}
