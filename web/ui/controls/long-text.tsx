import { type ReactElement, useState } from 'react';
import { formatNumber, shorten } from '../../../shared/text/text.ts';
import { ScrollRegion } from '../layout/scroll-region.tsx';
import { Button } from './button.tsx';
import { UserText } from './user-text.tsx';
import './long-text.css';

export const SHOWN_LENGTH = 1_200;

/** Stored text of any size. A long one is cut until it is asked for, and then scrolls in a box. */
export function LongText({ text, open = false }: { text: string; open?: boolean }): ReactElement {
  const [whole, setWhole] = useState(open);
  if (text.length <= SHOWN_LENGTH) return <UserText text={text} />;
  return (
    <div className="long-text">
      {whole ? (
        <ScrollRegion className="long-text-whole" label="The whole text">
          <UserText text={text} />
        </ScrollRegion>
      ) : (
        <UserText text={shorten(text, SHOWN_LENGTH)} />
      )}
      <Button small onClick={() => setWhole(!whole)}>
        {whole ? 'Show less' : `Show all ${formatNumber(text.length)} characters`}
      </Button>
    </div>
  );
}
