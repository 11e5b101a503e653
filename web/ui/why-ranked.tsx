import type { ReactElement } from 'react';
import { type Ranking, shareOf } from '../../shared/ranking.ts';
import { UserText } from './user-text.tsx';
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

/** The weightiest reason alone, if there is room for it on a list row's last line. */
export function WhyHint({ ranking }: { ranking: Ranking }): ReactElement {
  return (
    <span className="why-hint">
      <UserText text={ranking.why[0]?.text ?? ''} />
    </span>
  );
}
