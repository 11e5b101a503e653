import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Context } from '../../../shared/schemas/context.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { PeerLink } from '../../ui/memory/links.tsx';
import { dateLabel } from '../../ui/validity/dates.ts';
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
  const { text, lines, tokens, budget, note, pins_left_out } = context;
  const { peer, observer, chat, as_of } = turn;
  return (
    <section className="card" aria-label="Context text">
      <div className="card-header row">
        <h2 className="soft-links">
          What <PeerLink id={observer} name={nameOf(observer)} /> is told{' '}
          {chat === 'group' ? (
            'in a group chat'
          ) : (
            <>
              {chat === 'private' ? 'in private with' : 'about'} <PeerLink id={peer} name={nameOf(peer)} />
            </>
          )}
          {as_of && `, as of ${dateLabel(as_of)}`}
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
      {(note || pins_left_out > 0) && (
        <div className="context-panel stack">
          {pins_left_out > 0 && (
            <Notice tone="warning">
              <strong>{plural(pins_left_out, 'pinned fact does', 'pinned facts do')} not fit.</strong> Pins take at most
              half the budget.{' '}
              <Link to="/facts/{-$id}" params={{ id: undefined }} search={{ peer, pinned: 'true' }}>
                Unpin some
              </Link>
              , or{' '}
              <Link to="/settings" search={{ section: 'recall' }}>
                raise the budget
              </Link>
              .
            </Notice>
          )}
          {note && (
            <Notice>
              <UserText text={note} />
            </Notice>
          )}
        </div>
      )}
      {lines.length === 0 && !note && <NothingTold agent={nameOf(observer)} isGroup={chat === 'group'} />}
      <ContextLines
        lines={lines}
        peer={peer}
        selected={selected}
        actions={({ section, fact_id, text: line }) =>
          (fact_id !== undefined || section === 'card') && <VerdictButtons turn={turn} fact_id={fact_id} text={line} />
        }
      />
    </section>
  );
}
