import type { FoundSources, SourceChoice } from '../../../shared/routes/imports.ts';
import { plural } from '../../../shared/text/text.ts';

export interface HermesFind {
  name: string;
  amount: string;
  path: string;
  source: SourceChoice;
}

/** Each thing that the Hermes homes hold, in words. Profiles are named unless there is only the default one. */
export function hermesFinds({ hermes }: FoundSources): HermesFind[] {
  return hermes.flatMap(({ profile, home, markdown, sessions }) => {
    const whose = hermes.length === 1 && profile === 'default' ? '' : `, ${profile} profile`;
    const finds: HermesFind[] = [];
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
