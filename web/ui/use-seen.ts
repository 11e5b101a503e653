import { useLayoutEffect, useRef } from 'react';
import { onWrite } from '../api/client.ts';

let writes = 0;
onWrite(() => writes++);

/**
 * The wording that each row had when it came on screen, for a decision to name. A background read may have changed it
 * since, too late to be noticed. After this page's own next write, a refused one included, the present wording counts.
 */
export function useSeenWording<Row extends { id: string; content: string }>(rows: Row[]): (row: Row) => string {
  const seen = useRef(new Map<string, { content: string; writes: number }>());
  useLayoutEffect(() => {
    const before = seen.current;
    seen.current = new Map(
      rows.map(({ id, content }) => {
        const first = before.get(id);
        const holds = first && (first.writes === writes || first.content === content);
        return [id, holds ? first : { content, writes }];
      }),
    );
  });
  return ({ id, content }) => {
    const first = seen.current.get(id);
    return first?.writes === writes ? first.content : content;
  };
}
