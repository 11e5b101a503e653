import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { JudgedRecall } from '../../../shared/schemas/golden.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { showToast } from '../../ui/layout/toast.tsx';
import type { ContextSearch } from './search.ts';

/** What a context was built for. */
export type ShownTurn = Pick<JudgedRecall, 'peer' | 'observer' | 'session' | 'query'> &
  Pick<ContextSearch, 'chat' | 'repo' | 'as_of'>;

interface VerdictButtonsProps extends Pick<JudgedRecall, 'fact_id' | 'text'> {
  turn: ShownTurn;
}

/** Turns a line, or a fact that was left out, into a golden case. */
export function VerdictButtons({
  turn: { chat, repo, as_of, ...turn },
  fact_id,
  text,
}: VerdictButtonsProps): ReactElement | null {
  const navigate = useNavigate();
  const judge = useMutation({
    mutationFn: (verdict: JudgedRecall['verdict']) =>
      call('judgeRecall', { body: { ...turn, fact_id, text, verdict } }),
    async onSuccess({ passed }) {
      showToast({
        message: `Saved as a check, which ${passed ? 'passes' : 'fails'} now`,
        action: { label: 'See checks', run: () => void navigate({ to: '/context/checks' }) },
      });
      await refreshAll();
    },
  });
  // A golden case is always run in the present, in the owner's chat and outside any repository.
  if (!useCanWrite() || (chat && chat !== 'owner') || repo || as_of) return null;
  return (
    <>
      <div className="verdict-buttons">
        <IconButton label="Should be recalled" icon={ThumbsUp} onClick={() => judge.mutate('expected')} />
        <IconButton label="Should not be recalled" icon={ThumbsDown} onClick={() => judge.mutate('forbidden')} />
      </div>
      {judge.error && <Failure error={judge.error} />}
    </>
  );
}
