import type { ComponentProps, ReactElement } from 'react';

/** A box that scrolls. It takes the focus, so that the keyboard can scroll it even when it holds no control. */
export function ScrollRegion({ label, ...rest }: { label: string } & ComponentProps<'div'>): ReactElement {
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- WCAG 2.1.1 asks for it.
  return <div role="group" aria-label={label} tabIndex={0} {...rest} />;
}
