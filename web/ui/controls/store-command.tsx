import type { ReactElement } from 'react';
import type { Status } from '../../../shared/schemas/status.ts';
import { commandLine, withCommands } from '../../../shared/text/advice.ts';
import { shellWord } from '../../../shared/text/shell-word.ts';
import { queryClient, routeQuery } from '../../api/queries.ts';
import { UserText } from './user-text.tsx';

/** As this installation is run, on the store on screen. The demo's is thrown away, so there it is the person's own. */
function runnable(words: string): string {
  const status = queryClient.getQueryData<Status>(routeQuery('status', {}).queryKey);
  const path = status?.demo === false ? status.db_path : undefined;
  return commandLine(status?.program ?? 'memdesk', words, path && shellWord(path, !path.startsWith('/')));
}

/** A `memdesk` command that runs as shown. */
export function StoreCommand({ words }: { words: string }): ReactElement {
  return (
    <code>
      <UserText text={runnable(words)} />
    </code>
  );
}

/** The server's words, in which each quoted command runs as shown. */
export function Advice({ text }: { text: string }): ReactElement {
  return <UserText text={withCommands(text, runnable)} />;
}
