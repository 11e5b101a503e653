import type { ReactElement } from 'react';
import { shellWord } from '../../../shared/text/shell-word.ts';
import { useStatus } from '../../api/status.ts';
import { UserText } from './user-text.tsx';

/** A `memdesk` command for the store on screen. Without `--db` it would act on the default one. */
export function StoreCommand({ words }: { words: string }): ReactElement {
  const path = useStatus(({ db_path }) => db_path);
  const db = path === undefined ? 'PATH' : shellWord(path, !path.startsWith('/'));
  return (
    <code>
      <UserText text={`memdesk ${words} --db ${db}`} />
    </code>
  );
}
