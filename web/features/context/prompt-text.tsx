import type { ReactElement } from 'react';
import type { Context } from '../../../shared/schemas/context.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { PeerLink } from '../../ui/memory/links.tsx';
import { ContextLines } from './context-lines.tsx';
import { NothingTold } from './nothing-told.tsx';
import { type ShownTurn, VerdictButtons } from './verdict-buttons.tsx';

interface PromptTextProps {
  context: Context;
  turn: ShownTurn;
  /** The fact whose line is marked. */
  selected: string | undefined;
  nameOf: (peerId: string) => string;
}

/** The context as the agent gets it, with its share of the budget. */
export function PromptText({ context, turn, selected, nameOf }: PromptTextProps): ReactElement {
  const { text, lines, tokens, budget } = context;
  const { peer, observer, session = '', chat } = turn;
  return (
    <section className="card" aria-label="Context text">
      <div className="card-header row">
        <h2 className="soft-links">
          What <PeerLink id={observer} name={nameOf(observer)} /> is told{' '}
          {chat === 'group' ? (
            'in a group chat'
          ) : (
            <>
              {chat ? 'in private with' : 'about'} <PeerLink id={peer} name={nameOf(peer)} />
            </>
          )}
        </h2>
        <span className="context-budget row push">
          <span
            className="meter"
            role="meter"
            aria-label="Budget used"
            aria-valuenow={Math.min(tokens, budget)}
            aria-valuemax={budget}
          >
            <span style={{ width: `${(100 * tokens) / budget}%` }} />
          </span>
          About {formatNumber(tokens)} of {formatNumber(budget)} tokens
          <CopyButton text={text} what="the context" />
        </span>
      </div>
      {lines.length === 0 && <NothingTold agent={nameOf(observer)} />}
      <ContextLines
        lines={lines}
        peer={peer}
        session={session}
        selected={selected}
        actions={({ section, fact_id, text: line }) =>
          (fact_id !== undefined || section === 'card') && <VerdictButtons turn={turn} fact_id={fact_id} text={line} />
        }
      />
    </section>
  );
}
