import { useMutation } from '@tanstack/react-query';
import { type ComponentProps, type ReactElement, useState } from 'react';
import { KEY_VARIABLE, LOCAL, sendingNotice } from '../../../../shared/schemas/meaning.ts';
import { type Settings, settingsSchema } from '../../../../shared/schemas/settings.ts';
import { call } from '../../../api/client.ts';
import { refreshAll } from '../../../api/queries.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { TextField } from '../../../ui/controls/field.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { showToast } from '../../../ui/layout/toast.tsx';

const LABELS = {
  'embeddings.url': 'Endpoint',
  'embeddings.model': 'Model',
  'embeddings.min_similarity': 'Least similarity',
};
type Name = keyof typeof LABELS;

/** Why the form cannot be saved. Once it is, each field needs a value. */
function refusalOf(values: Pick<Settings, Name>): { name: Name; text: string } | undefined {
  const url = settingsSchema.shape['embeddings.url'].safeParse(values['embeddings.url']);
  if (!url.data)
    return { name: 'embeddings.url', text: `The endpoint ${url.error?.issues[0]?.message ?? 'is missing'}.` };
  if (url.data !== LOCAL && !values['embeddings.model'].trim())
    return { name: 'embeddings.model', text: "Name one of the endpoint's embedding models, such as all-minilm." };
  if (settingsSchema.shape['embeddings.min_similarity'].safeParse(values['embeddings.min_similarity']).success) return;
  return { name: 'embeddings.min_similarity', text: 'The least similarity must be a number from 0 to 1.' };
}

interface EndpointFormProps {
  settings: Settings;
  isOn: boolean;
  builtInModel: string | undefined;
}

/** The three settings are saved together, so that no text goes to a half-named endpoint. */
export function EndpointForm({ settings, isOn, builtInModel }: EndpointFormProps): ReactElement {
  const [typed, setTyped] = useState<Partial<Record<Name, string>>>({});
  const [wasRefused, setWasRefused] = useState(false);
  const save = useMutation({
    mutationFn: (body: Partial<Settings>) => call('editSettings', { body }),
    async onSuccess({ embedded }) {
      // With no fact left to embed, nothing else would find out that the endpoint fails.
      if (embedded && embedded.facts.done === embedded.facts.total)
        await call('search', { query: { q: 'test', in: 'facts', limit: 1 } }).catch(() => null);
      await refreshAll();
      showToast({ message: `Search by meaning is ${embedded ? 'on' : 'off'}` });
      setTyped({});
      setWasRefused(false);
    },
  });

  const isBuiltIn = settings['embeddings.url'] === LOCAL;
  function textOf(name: Name): string {
    const saved = String(settings[name]);
    // What was typed for an endpoint is not for the built-in model, nor the other way round.
    if (isBuiltIn && name !== 'embeddings.min_similarity') return saved;
    return typed[name] ?? (!isOn && saved === builtInModel ? '' : saved);
  }
  const values = {
    'embeddings.url': textOf('embeddings.url').trim(),
    'embeddings.model': textOf('embeddings.model'),
    'embeddings.min_similarity': Number.parseFloat(textOf('embeddings.min_similarity')),
  };
  const refusal = refusalOf(values);
  const error = (wasRefused && refusal?.text) || save.error;
  const field = (name: Name): ComponentProps<typeof TextField> => ({
    label: LABELS[name],
    value: textOf(name),
    spellCheck: false,
    'aria-invalid': wasRefused && refusal?.name === name,
    onChange: (event) => setTyped({ ...typed, [name]: event.target.value }),
  });

  return (
    <form
      className="panel-row stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        setWasRefused(refusal !== undefined);
        if (!refusal) save.mutate(values);
      }}
    >
      {!isBuiltIn && (
        <p>
          <strong>Your own endpoint</strong> can serve instead.{' '}
          <span className="muted">Any OpenAI-compatible one will do, such as Ollama's.</span>
        </p>
      )}
      <div className="endpoint-fields row">
        {!isBuiltIn && (
          <>
            <TextField {...field('embeddings.url')} type="url" placeholder="http://127.0.0.1:11434/v1" />
            <TextField {...field('embeddings.model')} placeholder="all-minilm" />
          </>
        )}
        <TextField {...field('embeddings.min_similarity')} type="number" min={0} max={1} step={0.05} />
      </div>
      <p className="muted">
        A text with none of the query's words must reach the least similarity, and the right value differs by model.
      </p>
      {!isBuiltIn && values['embeddings.url'] !== '' && (
        <Notice
          tone={isOn && (typed['embeddings.url'] ?? typed['embeddings.model']) === undefined ? 'neutral' : 'warning'}
        >
          <UserText
            text={sendingNotice(
              refusal?.name === 'embeddings.url' ? 'the endpoint' : values['embeddings.url'],
              values['embeddings.model'],
            )}
          />{' '}
          A key, if it needs one, is read from the environment variable <code>{KEY_VARIABLE}</code> and never stored.
        </Notice>
      )}
      {error && <Failure error={error} />}
      <div className="row">
        <Button type="submit" disabled={save.isPending || (isOn && Object.keys(typed).length === 0)}>
          {isOn ? 'Save' : 'Turn on'}
        </Button>
        {isOn && (
          <Button disabled={save.isPending} onClick={() => save.mutate({ 'embeddings.url': '' })}>
            Turn off
          </Button>
        )}
      </div>
    </form>
  );
}
