import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { Button } from '../controls/button.tsx';
import { Advice } from '../controls/store-command.tsx';
import './states.css';

export function Loading({ label }: { label: string }): ReactElement {
  return (
    <div className="loading" role="progressbar" aria-label={`Loading ${label}`}>
      <span />
      <span />
      <span />
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** Makes the title the page's first heading. */
  wholePage?: boolean;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, wholePage, children }: EmptyStateProps): ReactElement {
  const Heading = wholePage ? 'h1' : 'h2';
  return (
    <div className="empty-state">
      <span className="empty-state-icon">
        <Icon aria-hidden />
      </span>
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

interface ErrorStateProps {
  title: string;
  error: unknown;
  onRetry: () => unknown;
}

export function ErrorState({ title, error, onRetry }: ErrorStateProps): ReactElement {
  return (
    <EmptyState icon={CircleAlert} title={title}>
      <p role="alert">
        <Advice text={messageOf(error)} />
      </p>
      <Button onClick={() => void onRetry()}>Try again</Button>
    </EmptyState>
  );
}

interface AwaitedProps<Data> {
  /** What is being read, as in "the proposal". */
  label: string;
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's data, or its loading or error state. Data already on screen stays when a refetch fails. */
export function Awaited<Data>({ label, query, children }: AwaitedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState title={`Could not load ${label}`} error={query.error} onRetry={query.refetch} />;
  return <Loading label={label} />;
}
