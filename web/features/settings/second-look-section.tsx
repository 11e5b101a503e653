import { useMutation, useQuery } from '@tanstack/react-query';
import { type ComponentProps, type ReactElement, useState } from 'react';
import { CHAT_KEY_VARIABLE, secondLookNotice } from '../../../shared/schemas/second-look.ts';
import { type Settings, settingsSchema } from '../../../shared/schemas/settings.ts';
import { call } from '../../api/client.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { TextField } from '../../ui/controls/field.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { showToast } from '../../ui/layout/toast.tsx';

const FAILURE_POLL_MS = 2_000;
const LABELS = { 'checks.url': 'Chat endpoint', 'checks.model': 'Chat model' };
type Name = keyof typeof LABELS;
type Values = Pick<Settings, Name>;

function refusalOf(values: Values): { name: Name; text: string } | undefined {
  const url = settingsSchema.shape['checks.url'].safeParse(values['checks.url']);
  if (!url.data) return { name: 'checks.url', text: `The endpoint ${url.error?.issues[0]?.message ?? 'is missing'}.` };
  return values['checks.model'] ? undefined : { name: 'checks.model', text: "Name one of the endpoint's chat models." };
}

export function SecondLookSection({ settings }: { settings: Settings }): ReactElement {
  const canWrite = useCanWrite();
  const isOn = settings['checks.url'] !== '' && settings['checks.model'] !== '';
  // A failure writes nothing, so the store's version does not announce it.
  const state = useQuery({ ...routeQuery('settings', {}), refetchInterval: isOn && canWrite && FAILURE_POLL_MS }).data
    ?.second_look;
  const [typed, setTyped] = useState<Partial<Values>>({});
  const [wasRefused, setWasRefused] = useState(false);
  const save = useMutation({
    mutationFn: (body: Partial<Values>) => call('editSettings', { body }),
    async onSuccess({ second_look }) {
      await refreshAll();
      showToast({ message: `The second look is ${second_look ? 'on' : 'off'}` });
      setTyped({});
      setWasRefused(false);
    },
  });

  const textOf = (name: Name): string => typed[name] ?? settings[name];
  const values = { 'checks.url': textOf('checks.url').trim(), 'checks.model': textOf('checks.model').trim() };
  const refusal = refusalOf(values);
  const isEdited = Object.keys(typed).length > 0;
  const error = (wasRefused && refusal?.text) || save.error;
  const field = (name: Name): ComponentProps<typeof TextField> => ({
    label: LABELS[name],
    value: textOf(name),
    spellCheck: false,
    'aria-invalid': wasRefused && refusal?.name === name,
    onChange: (event) => setTyped({ ...typed, [name]: event.target.value }),
  });
  const url = refusal?.name === 'checks.url' ? 'the endpoint' : values['checks.url'];

  return (
    <Panel
      title="Second look"
      aside={
        state?.failing ? (
          <Badge tone="danger">Failing</Badge>
        ) : (
          <Badge tone={isOn ? 'success' : 'neutral'}>{isOn ? 'On' : 'Off'}</Badge>
        )
      }
    >
      <p className="panel-row muted">
        A language model reads each new fact against what was said, and can only add a flag. Your agent does that in its
        maintenance run. Name a chat endpoint, and Memdesk does it as facts arrive. While this is off, it sends nothing.
      </p>
      {!canWrite && isOn && (
        <p className="panel-row">
          <UserText text={`${secondLookNotice(url, values['checks.model'])} A read-only dashboard sends nothing.`} />
        </p>
      )}
      {canWrite && (
        <form
          className="panel-row stack"
          noValidate
          onSubmit={(event) => {
            event.preventDefault();
            setWasRefused(refusal !== undefined);
            if (!refusal) save.mutate(values);
          }}
        >
          <div className="endpoint-fields row">
            <TextField {...field('checks.url')} type="url" placeholder="http://127.0.0.1:11434" />
            <TextField {...field('checks.model')} placeholder="qwen3:8b" />
          </div>
          <p className="muted">
            A URL that ends in /v1 is OpenAI-compatible, and any other is Ollama. A key is read from the environment
            variable <code>{CHAT_KEY_VARIABLE}</code> and never stored.
          </p>
          <Notice tone={isEdited ? 'warning' : 'neutral'}>
            <UserText text={secondLookNotice(url, values['checks.model'], !isEdited && state?.relayed)} />
          </Notice>
          {error && <Failure error={error} />}
          {!error && state?.failure && <Failure error={state.failure} />}
          <div className="row">
            <Button type="submit" disabled={save.isPending || (isOn && !isEdited)}>
              {isOn ? 'Save' : 'Turn on'}
            </Button>
            {isOn && (
              <Button disabled={save.isPending} onClick={() => save.mutate({ 'checks.url': '' })}>
                Turn off
              </Button>
            )}
          </div>
        </form>
      )}
    </Panel>
  );
}
