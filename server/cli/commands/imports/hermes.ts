import { type MarkdownOptions, markdownSource } from '../../../importers/hermes/markdown.ts';
import { hermesSessionsSource, type SessionsOptions } from '../../../importers/hermes/sessions.ts';
import { type ImportInvocation, importFrom } from './run.ts';

export function importMarkdown(invocation: ImportInvocation<MarkdownOptions>): Promise<void> {
  return importFrom(markdownSource(invocation), invocation);
}

export function importSessions(invocation: ImportInvocation<SessionsOptions>): Promise<void> {
  return importFrom(hermesSessionsSource(invocation), invocation);
}
