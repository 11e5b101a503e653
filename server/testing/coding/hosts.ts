import { vi } from 'vitest';
import type { CodingHost } from '../../../shared/coding-hosts.ts';
import { answerEvent, type HookOutput } from '../../hosts/coding/hook/answer.ts';
import { type HookEvent, readEvent } from '../../hosts/coding/hook/event.ts';
import { type Desk, scratchFolder } from '../desk.ts';

/** A home of the test's own, in which no host is set up. */
export function scratchHome(): string {
  const home = scratchFolder();
  vi.stubEnv('HOME', home);
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'CLAUDE_CODE_SESSION_ID'])
    vi.stubEnv(name, undefined);
  return home;
}

const contextIn = (output: HookOutput): string => output.hookSpecificOutput?.additionalContext ?? '';

/** One session between Ada and Sage, whose events have the fields that the real host sends. */
export class HostSession {
  private turns = 0;

  constructor(
    private readonly desk: Desk,
    readonly host: CodingHost,
    readonly id = 'one',
    private readonly common: object = {},
  ) {}

  event(hook_event_name: string, fields: object = {}): HookEvent | null {
    const own = {
      'claude-code': { transcript_path: `/t/${this.id}.jsonl`, ...(this.turns > 0 && { prompt_id: `p${this.turns}` }) },
      codex: { transcript_path: `/t/rollout-${this.id}.jsonl`, ...(this.turns > 0 && { turn_id: `t${this.turns}` }) },
      gemini: { transcript_path: '', timestamp: new Date().toISOString() },
    }[this.host];
    const input = { hook_event_name, session_id: this.id, cwd: '/no/repository', ...own, ...this.common, ...fields };
    return readEvent(JSON.stringify(input), { agent: 'sage', user: 'ada' });
  }

  async send(name: string, fields: object = {}): Promise<HookOutput> {
    const event = this.event(name, fields);
    return event ? answerEvent(this.desk.store, event, true) : {};
  }

  async start(source = 'startup'): Promise<string> {
    return contextIn(await this.send('SessionStart', { source }));
  }

  async prompt(prompt: string, fields: object = {}): Promise<string> {
    this.turns += 1;
    return contextIn(
      await this.send(this.host === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit', { prompt, ...fields }),
    );
  }

  reply(text: string | null, fields: object = {}): Promise<HookOutput> {
    return this.host === 'gemini'
      ? this.send('AfterAgent', { prompt_response: text ?? '[no response text]', ...fields })
      : this.send('Stop', { last_assistant_message: text, ...fields });
  }

  async turn(prompt: string, reply = 'Done.'): Promise<string> {
    const context = await this.prompt(prompt);
    await this.reply(reply);
    return context;
  }
}
