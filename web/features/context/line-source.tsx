import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { routeQuery } from '../../api/queries.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { FactSource } from '../../ui/memory/fact-source.tsx';
import { FactLink } from '../../ui/memory/links.tsx';
import { DamagedNotice } from '../../ui/memory/row-badges.tsx';
import { sharesInWords } from '../../ui/memory/shares.tsx';
import { WhyRanked } from '../../ui/memory/why-ranked.tsx';
import { CorrectableFact } from './correctable-fact.tsx';

interface LineSourceProps {
  factId: string | undefined;
  /** How the query ranked the fact, if it matches. */
  ranking?: Ranking | undefined;
}

/** The fact behind the chosen line, with who approved it and its evidence. */
export function LineSource({ factId, ranking }: LineSourceProps): ReactElement {
  useUndoKey();
  return (
    <section className="card" aria-label="Source of the line">
      <div className="card-header row">
        <h2>Source of the line</h2>
        {factId !== undefined && (
          <span className="context-open push">
            <FactLink id={factId}>Open the fact</FactLink>
          </span>
        )}
      </div>
      {factId === undefined ? (
        <p className="context-panel muted">
          Choose a fact's line to see who approved it and the message that it came from, or to correct it.
        </p>
      ) : (
        <ChosenFact key={factId} id={factId} ranking={ranking} />
      )}
    </section>
  );
}

// In a narrow window the source lies below the text, out of sight.
function revealPanel(element: HTMLElement | null): void {
  element?.closest('section')?.scrollIntoView({ block: 'nearest' });
}

function ChosenFact({ id, ranking }: { id: string; ranking: Ranking | undefined }): ReactElement {
  return (
    <Awaited label="the fact" query={useQuery(routeQuery('fact', { params: { id } }))}>
      {(fact) => (
        <div ref={revealPanel} className="context-panel stack">
          <CorrectableFact fact={fact} />
          {fact.damaged && <DamagedNotice damage={fact.damaged} />}
          <dl className="named-rows">
            {ranking && (
              <NamedRow name="Matches">
                <WhyRanked ranking={ranking} />
              </NamedRow>
            )}
            {fact.shares.length > 0 && (
              <NamedRow name="Belongs to">
                <UserText text={`${fact.observer_name}, shared with ${sharesInWords(fact.shares)}`} />
              </NamedRow>
            )}
            <FactSource fact={fact} />
          </dl>
        </div>
      )}
    </Awaited>
  );
}
