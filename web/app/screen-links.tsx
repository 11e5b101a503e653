import { Link } from '@tanstack/react-router';
import { Ellipsis, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Status } from '../../shared/schemas/status.ts';
import { formatNumber } from '../../shared/text/text.ts';
import { Badge } from '../ui/controls/badge.tsx';
import { SCREENS } from './navigation.ts';
import './screen-links.css';

/** The way to each screen. A narrow window has the queues under the thumb, and the others behind More. */
export function ScreenLinks({ status, onSearch }: { status: Status; onSearch: () => void }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  function search(): void {
    setShowsAll(false);
    onSearch();
  }
  return (
    <nav className="screen-links" aria-label="Screens" data-all={showsAll}>
      {SCREENS.map(({ label, icon: Icon, link, waiting }) => (
        <Link
          key={label}
          {...link}
          className={waiting ? undefined : 'behind-more'}
          activeOptions={{ includeSearch: false }}
          onClick={() => setShowsAll(false)}
        >
          <Icon aria-hidden />
          {label}
          {waiting && waiting(status) > 0 && <Badge tone="accent">{formatNumber(waiting(status))}</Badge>}
        </Link>
      ))}
      <button type="button" className="behind-more" onClick={search}>
        <Search aria-hidden />
        Search
      </button>
      <button type="button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
        <Ellipsis aria-hidden />
        More
      </button>
    </nav>
  );
}
