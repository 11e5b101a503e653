import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { type Comparison, OWN_CHECK, type Question } from '../../../shared/schemas/questions.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { PeerLink } from '../../ui/memory/links.tsx';
import { MergePreview, NewlyTold } from '../../ui/peers/join-preview.tsx';
import { AnswerBadge } from './answer-badge.tsx';
import { AnswerBar } from './answer-bar.tsx';
import { ProfileView } from './profile-view.tsx';
import { Suggestions } from './suggestions.tsx';

const route = getRouteApi('/identity/{-$id}');

interface QuestionProps {
  question: Question;
  onAnswered: () => Promise<void>;
}

export function QuestionView({ question, onAnswered, onBack }: QuestionProps & { onBack: () => void }): ReactElement {
  const peerName = usePeerName();
  return (
    <section className="detail-pane" aria-label="Question">
      <DetailHeader
        title={peerName(question.peer_id, question.peer_name)}
        badges={<AnswerBadge question={question} />}
        onBack={onBack}
      >
        <p className="muted">
          <UserText text={question.asked_by === OWN_CHECK ? 'First seen' : `${question.asked_by_name} asked`} />{' '}
          <RelativeTime timestamp={question.created_at} />
          <UserText text={` · ${question.peer_id}`} />
        </p>
        <p className="question-text">
          <UserText text={question.question} />
        </p>
      </DetailHeader>
      {question.status === 'open' ? (
        <Unanswered question={question} onAnswered={onAnswered} />
      ) : (
        <Outcome question={question} />
      )}
    </section>
  );
}

function Unanswered({ question, onAnswered }: QuestionProps): ReactElement {
  const navigate = route.useNavigate();
  // Held from the start, so that a new ranking cannot change who a key press is about.
  const [likeliestId] = useState(question.suggestions[0]?.peer_id);
  const otherId = route.useSearch().with ?? likeliestId;
  // An answer names the first comparison that it is given, so that must not come from an earlier visit.
  const comparison = useQuery({
    ...routeQuery('compare', { params: { id: question.peer_id }, query: { with: otherId } }),
    gcTime: 0,
  });
  const canWrite = useCanWrite();
  return (
    <>
      <ScrollRegion label="Comparison" className="detail-body stack">
        <Suggestions
          question={question}
          // A suggestion that has been merged away since stands for the peer that it became.
          selectedId={comparison.data?.other?.peer.id ?? otherId}
          selectedName={comparison.data?.other?.peer.display_name}
          onSelect={(id) => void navigate({ search: (search) => ({ ...search, with: id }), replace: true })}
        />
        <Awaited label="the comparison" query={comparison}>
          {(loaded) => <Sides comparison={loaded} />}
        </Awaited>
      </ScrollRegion>
      {canWrite && (
        <AnswerBar question={question} comparison={comparison.data} otherId={otherId} onAnswered={onAnswered} />
      )}
    </>
  );
}

function Sides({ comparison }: { comparison: Comparison }): ReactElement {
  const { peer, other } = comparison;
  return (
    <>
      <div className="sides">
        <ProfileView profile={peer} />
        {other && <ProfileView profile={other} />}
      </div>
      {other && <NewlyTold comparison={comparison} other={other} />}
      {other && <MergePreview comparison={comparison} other={other} />}
    </>
  );
}

function Outcome({ question }: { question: Question }): ReactElement {
  const { answer, peer_id, peer_name, answer_peer_id, answered_at, history_id } = question;
  const other = useQuery({
    ...routeQuery('peer', { params: { id: answer_peer_id ?? '' } }),
    enabled: !!answer_peer_id,
  });
  const otherLink = answer_peer_id && (
    <PeerLink id={answer_peer_id} name={other.data?.display_name ?? answer_peer_id} />
  );
  return (
    <div className="detail-body stack">
      <Panel
        title="Answer"
        aside={<span className="muted">{answered_at && <RelativeTime timestamp={answered_at} />}</span>}
        actions={
          history_id && (
            <Link to="/history/{-$id}" params={{ id: history_id }}>
              Open in History
            </Link>
          )
        }
      >
        <p className="panel-row">
          <PeerLink id={peer_id} name={peer_name} /> {answer === 'same' && <>is {otherLink}.</>}
          {answer === 'different' && <>is not {otherLink || 'any of the suggested peers'}.</>}
          {answer === 'new' && 'is a new person.'}
          {(answer === null || answer === 'later') && 'was identified elsewhere.'}
        </p>
      </Panel>
    </div>
  );
}
