import type { ReactElement } from 'react';
import { settingsSchema } from '../../../../shared/schemas/settings.ts';
import type { Sharing } from '../../../../shared/schemas/sharing.ts';
import { useCanWrite } from '../../../api/status.ts';
import { OptionSelect } from '../../../ui/controls/filters.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { asChoice } from '../../../ui/memory/shares.tsx';
import { useSetting } from '../use-setting.ts';

const RELATIVE_SHARES = [
  { share: 'private', label: 'the agent itself, and no other' },
  { share: 'team', label: "the agent's team, if it has just one" },
  { share: 'project', label: "the agent's project, if it has just one" },
];

export function DefaultShareSection({ value, shares }: { value: string; shares: Sharing['shares'] }): ReactElement {
  const canWrite = useCanWrite();
  const choices = [...RELATIVE_SHARES, ...shares].filter(
    ({ share }) => settingsSchema.shape.share_default.safeParse(share).success,
  );
  const labelOf = (id: string): string => choices.find(({ share }) => share === id)?.label ?? id;
  const save = useSetting('share_default', (share) => `New conclusions are now read by ${labelOf(share)}`);
  return (
    <Panel title="Default share">
      <p className="panel-row muted">
        Who can read an agent's new conclusion when the agent does not say. Stored facts stay as they are.
      </p>
      <div className="panel-row default-share stack">
        {canWrite ? (
          <OptionSelect
            label="New conclusions are read by"
            options={choices.map(({ share, label }) => ({ id: share, name: asChoice(label) }))}
            value={save.isPending ? save.variables : value}
            onChange={(share) => share && save.mutate(share)}
          />
        ) : (
          <p>{asChoice(labelOf(value))}</p>
        )}
        {save.error && <Failure error={save.error} />}
      </div>
    </Panel>
  );
}
