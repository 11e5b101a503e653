import type { ReactElement, ReactNode } from 'react';
import type { Settings } from '../../../shared/schemas/settings.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RadioRows } from '../../ui/controls/radio-rows.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useSetting } from './use-setting.ts';

type ChoiceName = 'review.policy' | 'review.cli';

interface ChoiceSectionProps<Name extends ChoiceName> {
  title: string;
  setting: Name;
  value: Settings[Name];
  options: { id: Settings[Name]; name: string; detail: string }[];
  /** The toast for a value that has been saved. */
  describe: (value: Settings[Name]) => string;
  /** What the setting is for. */
  children: ReactNode;
}

/** A setting with a few named values, saved as soon as one is chosen. */
export function ChoiceSection<Name extends ChoiceName>({
  title,
  setting,
  value,
  options,
  describe,
  children,
}: ChoiceSectionProps<Name>): ReactElement {
  const canWrite = useCanWrite();
  const save = useSetting(setting, describe);
  return (
    <Panel title={title}>
      <p className="panel-row muted">{children}</p>
      {canWrite ? (
        <RadioRows
          label={title}
          options={options}
          selectedId={save.isPending ? save.variables : value}
          onSelect={save.mutate}
        />
      ) : (
        options.map(({ id, name, detail }) => (
          <div key={id} className="panel-row">
            <p className="row">
              <strong>{name}</strong> {id === value && <Badge tone="accent">In use</Badge>}
            </p>
            <p className="muted">{detail}</p>
          </div>
        ))
      )}
      {save.error && (
        <div className="panel-row">
          <Failure error={save.error} />
        </div>
      )}
    </Panel>
  );
}
