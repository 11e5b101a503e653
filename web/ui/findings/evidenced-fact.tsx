import { Flag } from 'lucide-react';
import type { ReactElement } from 'react';
import type { EvidencedFact } from '../../../shared/findings/schemas.ts';
import { UserText } from '../controls/user-text.tsx';
import { EvidenceView } from '../memory/evidence.tsx';
import './evidenced-fact.css';

/** What the checks say of a stored fact, and the messages that it cites. */
export function FlagsAndEvidence({ fact: { flags, evidence } }: { fact: EvidencedFact }): ReactElement {
  return (
    <>
      {flags.length > 0 && (
        <ul className="fact-doubts" aria-label="Flags">
          {flags.map(({ message, check }, index) => (
            <li key={index}>
              <Flag aria-hidden />
              <span>
                {check === 'second_look' && <strong>Second look, in a model’s words: </strong>}
                <UserText text={message} />
              </span>
            </li>
          ))}
        </ul>
      )}
      {evidence.length > 0 ? (
        <EvidenceView evidence={evidence} marks={flags.flatMap(({ marks = [] }) => marks)} />
      ) : (
        <p className="panel-note">It cites no message.</p>
      )}
    </>
  );
}
