import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { CheckCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { FindingKind } from '../../../shared/findings/kinds.ts';
import type { FindingDetail, Fix, FixRequest } from '../../../shared/findings/schemas.ts';
import { quoted } from '../../../shared/text/text.ts';
import { call, hasCode } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { kindName } from '../../ui/findings/finding-row.tsx';
import { ForgetButton } from '../../ui/forget/forget-button.tsx';
import { type Asked, forgetting } from '../../ui/forget/state.ts';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { PairLinks } from '../../ui/memory/links.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { useEditor, useHasTyped } from '../../ui/typed.ts';
import { FixChoice } from './fix-choice.tsx';
import type { Moves } from './moves.ts';
import { SideBySide } from './side-by-side.tsx';

const BY_CHECK = { rules: null, meaning: 'By meaning', second_look: 'By a second look' };

const EDITED: Partial<Record<FindingKind, string>> = {
  conflict: 'The older fact',
  duplicate: 'The one fact that stays',
  card: 'Line of the card',
  secret: 'Line of the card',
  candidates: 'Fact, to be promoted',
};

const shortLabel = ({ label }: Fix): string => label.replace(/,.*/, '');
const editorOf = (id: string): string => `finding ${id}`;

export function OpenFinding({ id, ...moves }: Moves & { id: string }): ReactElement {
  const query = useQuery(routeQuery('finding', { params: { id } }));
  const isEdited = useHasTyped((editor) => editor === editorOf(id));
  if (hasCode(query.error, 'not_found') && !query.isFetching && !moves.isMoving && !isEdited) {
    return (
      <EmptyState icon={CheckCheck} title="This finding is settled">
        <p>It has been decided, or one of its facts has changed.</p>
        <Button onClick={() => void moves.onDecided()}>Go on</Button>
      </EmptyState>
    );
  }
  return (
    <Awaited label="the finding" query={{ ...query, error: query.isFetching ? null : query.error }}>
      {(finding) => <FindingView finding={finding} {...moves} />}
    </Awaited>
  );
}

function FindingView({
  finding,
  isMoving,
  onDecided,
  onUndone,
  onBack,
}: Moves & { finding: FindingDetail }): ReactElement {
  const { id, kind, facts, fixes, wording, check, proposal_id } = finding;
  const canWrite = useCanWrite();
  const [place, setPlace] = useState(0);
  const fix = fixes[place];
  const editor = useEditor(editorOf(id));
  const deciding = useEdit(
    async ({ body }: { body?: FixRequest; done: string }) => {
      const params = { id };
      const reply = await editor.closeAfter(
        body ? call('fixFinding', { params, body }) : call('dismissFinding', { params }),
      );
      await onDecided();
      return reply;
    },
    ({ done }) => `${done}: ${quoted(finding.excerpt)}`,
    onUndone,
  );
  const isFree = !deciding.isPending && !isMoving && !editor.isOpen;
  const accept = isFree && fix && (() => deciding.mutate({ body: { fix: fix.name }, done: shortLabel(fix) }));
  const dismiss = isFree && (() => deciding.mutate({ done: 'Dismissed' }));
  const edit = wording !== null && !deciding.isPending && editor.open;
  const step = (by: number) => fixes.length > 1 && (() => setPlace((place + by + fixes.length) % fixes.length));
  const secret: Asked | undefined =
    kind === 'secret' && facts[0]
      ? { target: { fact: facts[0].id }, returnTo: { to: '/health/{-$id}', params: { id: undefined } } }
      : undefined;
  const decide = secret ? () => forgetting.set(secret) : accept;
  useCommands({ accept: decide, apply: accept, skip: dismiss, edit, nextChange: step(1), previousChange: step(-1) });

  return (
    <section className="detail-pane" aria-label="Finding">
      <DetailHeader title={kindName(kind)} badges={BY_CHECK[check] && <Badge>{BY_CHECK[check]}</Badge>} onBack={onBack}>
        <p className="muted soft-links">
          <PairLinks pair={finding} subject={finding.subject_name} observer={finding.observer_name} />
        </p>
        <p className="fact-wording">
          <UserText text={finding.message} />
        </p>
      </DetailHeader>
      <ScrollRegion className="detail-body stack" label="Its facts and fixes">
        {proposal_id && (
          <Notice tone="accent">
            A proposal about this is{' '}
            <Link to="/review/{-$id}" params={{ id: proposal_id }} search={{}}>
              waiting in Review
            </Link>
            .
          </Notice>
        )}
        <SideBySide finding={finding} />
        {editor.isOpen ? (
          <div className="card panel-row">
            <TextEditor
              editor={editor}
              label={EDITED[kind] ?? 'Fact'}
              initial={wording ?? ''}
              onSave={(content) => deciding.isPending || deciding.mutate({ body: { content }, done: 'Reworded' })}
            />
          </div>
        ) : (
          fix && <FixChoice finding={finding} chosen={fix} onChoose={setPlace} />
        )}
      </ScrollRegion>
      {canWrite && (
        <div className="detail-actions health-actions row">
          {deciding.error && <Failure error={deciding.error} />}
          <Button hint="skip" disabled={!dismiss} onClick={dismiss || undefined}>
            {kind === 'conflict' ? 'Both are true' : 'Dismiss'}
          </Button>
          {wording !== null && (
            <Button hint="edit" disabled={!edit} onClick={edit || undefined}>
              Edit
            </Button>
          )}
          <div className="row push">
            {secret && <ForgetButton {...secret} />}
            {fix && (
              <Button variant="primary" hint="accept" disabled={!accept} onClick={accept || undefined}>
                {shortLabel(fix)}
              </Button>
            )}
          </div>
        </div>
      )}
    </section>
  );
}
