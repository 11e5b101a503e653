import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import type { Command } from '../keys.ts';
import { KeyHint } from './key-hint.tsx';
import './button.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  small?: boolean;
  icon?: LucideIcon;
  /** Shows this command's key. */
  hint?: Command | undefined;
  /** Each of several quick presses counts, as in moving a line. Otherwise a double click is one click. */
  repeats?: true;
}

export function Button(props: ButtonProps): ReactElement {
  const { variant, small, icon: Icon, hint, repeats, children, className, ...rest } = props;
  return (
    <button
      type="button"
      className={`button ${className ?? ''}`}
      data-variant={variant ?? 'secondary'}
      data-small={small}
      data-repeats={repeats}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
      {hint && <KeyHint command={hint} />}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactElement {
  return <Button variant="quiet" small aria-label={label} title={label} data-icon-only {...rest} />;
}
