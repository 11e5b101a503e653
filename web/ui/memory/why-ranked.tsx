import type { ReactElement } from 'react';
import { type Ranking, shareOf } from '../../../shared/schemas/ranking.ts';
import { Badge } from '../controls/badge.tsx';
import { UserText } from '../controls/user-text.tsx';
import './why-ranked.css';

/** Each reason for a search result's score, with its share. One that lowered the score has a minus sign. */
export function WhyRanked({ ranking }: { ranking: Ranking }): ReactElement {
  return (
    <ul className="why-ranked" aria-label="Why it matches">
      {ranking.why.map((reason, index) => {
        const share = shareOf(reason, ranking);
        return (
          <li key={index}>
            <span className="meter" aria-hidden>
              <span style={{ width: `${Math.min(100, Math.max(0, share))}%` }} />
            </span>
            <span className="why-share">{share < 0 ? `−${-share}` : share}%</span> <UserText text={reason.text} />
          </li>
        );
      })}
    </ul>
  );
}

export function Similarity({ ranking: { similarity } }: { ranking: Ranking }): ReactElement | null {
  if (similarity === undefined) return null;
  return (
    <Badge title="How near it is to the query in meaning, where 1 is the same">{similarity.toFixed(2)} similar</Badge>
  );
}

/** The weightiest reason in words, if there is room for it on a list row's last line, and the similarity. */
export function WhyHint({ ranking }: { ranking: Ranking }): ReactElement {
  return (
    <>
      <span className="why-hint">
        <UserText text={ranking.why.find(({ signal }) => signal !== 'meaning')?.text ?? ''} />
      </span>
      <Similarity ranking={ranking} />
    </>
  );
}
