import type { ReactElement, ReactNode } from 'react';
import './screen-title.css';

/** The bar that names a screen, in the page and in the browser's tab. Its controls follow the name. */
export function ScreenTitle({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="screen-title row">
      <TabTitle title={title} />
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function TabTitle({ title }: { title: string }): ReactElement {
  return <title>{`${title} · Memdesk`}</title>;
}
