import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react';
import './field.css';

interface Labelled {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
}

function Field({ label, hideLabel, control }: Labelled & { control: (id: string) => ReactNode }): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {control(id)}
    </div>
  );
}

export function TextField({ label, hideLabel, ...rest }: Labelled & ComponentProps<'input'>): ReactElement {
  return <Field label={label} hideLabel={hideLabel} control={(id) => <input id={id} dir="auto" {...rest} />} />;
}

export function TextArea({ label, hideLabel, ...rest }: Labelled & ComponentProps<'textarea'>): ReactElement {
  return <Field label={label} hideLabel={hideLabel} control={(id) => <textarea id={id} dir="auto" {...rest} />} />;
}

export function Select({ label, hideLabel, ...rest }: Labelled & ComponentProps<'select'>): ReactElement {
  return <Field label={label} hideLabel={hideLabel} control={(id) => <select id={id} {...rest} />} />;
}

export function Checkbox({ label, ...rest }: { label: string } & ComponentProps<'input'>): ReactElement {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

export function Checkboxes({ legend, children }: { legend: string; children: ReactNode }): ReactElement {
  return (
    <fieldset className="checkboxes">
      <legend>{legend}</legend>
      {children}
    </fieldset>
  );
}
