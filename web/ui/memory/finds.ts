import type { FoundSources, ImportForm, SourceChoice } from '../../../shared/routes/imports.ts';
import { plural } from '../../../shared/text/text.ts';

export interface Find {
  name: string;
  amount: string;
  path: string;
  source: SourceChoice;
  /** Asks whose memory it is, for a person who wants other peers than the preview shows. */
  form?: ImportForm | undefined;
}

/** Each thing that the Hermes homes hold, in words. Profiles are named unless there is only the default one. */
function hermesFinds({ hermes }: FoundSources): Find[] {
  return hermes.flatMap(({ profile, home, markdown, sessions }) => {
    const whose = hermes.length === 1 && profile === 'default' ? '' : `, ${profile} profile`;
    const finds: Find[] = [];
    if (markdown) {
      const amount = markdown.entries > 0 ? plural(markdown.entries, 'entry', 'entries') : 'Text that is not UTF-8';
      finds.push({
        name: `Markdown memory${whose}`,
        amount,
        path: markdown.dir,
        source: { kind: 'hermes-markdown', home },
      });
    }
    if (sessions?.sessions) {
      const amount = plural(sessions.sessions, 'session');
      finds.push({
        name: `Past conversations${whose}`,
        amount,
        path: sessions.path,
        source: { kind: 'hermes-sessions', home },
      });
    }
    return finds;
  });
}

/** All that there is to import in the usual places. */
export function findsIn(found: FoundSources): Find[] {
  const others = (found.others ?? []).map(({ kind, name, path, facts, failure }) => ({
    name,
    amount: failure ? 'Unreadable memory' : plural(facts, 'fact'),
    path,
    source: { kind: 'found' as const, path },
    form: found.forms?.find((form) => form.kind === kind),
  }));
  const hermes = hermesFinds(found).map((find) =>
    others.length > 0 ? { ...find, name: `Hermes: ${find.name}` } : find,
  );
  return [...hermes, ...others];
}

/** Why each thing that was found and cannot be read cannot. */
export function failuresIn({ hermes, others = [] }: FoundSources): string[] {
  return [...hermes.flatMap(({ failures }) => failures), ...others.flatMap(({ failure }) => failure ?? [])];
}
