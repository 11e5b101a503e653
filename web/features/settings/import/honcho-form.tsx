import { type ReactElement, useState } from 'react';
import { messageOf } from '../../../../shared/errors.ts';
import type { FoundSources, SourceChoice } from '../../../../shared/routes/imports.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { TextArea, TextField } from '../../../ui/controls/field.tsx';
import { DialogActions } from '../../../ui/layout/dialog.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';

const HOSTED_URL = 'https://api.honcho.dev';

interface HonchoFormProps {
  config: FoundSources['honcho'];
  /** Keeps what was typed while the preview shows, for a person who comes back to correct it. */
  hidden: boolean;
  onSubmit: (source: SourceChoice) => void;
}

export function HonchoForm({ config, hidden, onSubmit }: HonchoFormProps): ReactElement | null {
  // Hermes uses the hosted server unless its settings name another.
  const [url, setUrl] = useState(config ? (config.base_url ?? HOSTED_URL) : '');
  const [workspace, setWorkspace] = useState(config?.workspace ?? 'hermes');
  const [key, setKey] = useState('');
  const [map, setMap] = useState('');
  const [mapError, setMapError] = useState<string | null>(null);
  if (hidden) return null;

  function submit(): void {
    let identity_map: unknown;
    try {
      identity_map = map.trim() ? JSON.parse(map) : undefined;
    } catch (error) {
      return setMapError(`The identity map is not JSON (${messageOf(error)}). Correct it, or leave it empty.`);
    }
    setMapError(null);
    const api_key = key.trim() || undefined;
    onSubmit({ kind: 'honcho-api', base_url: url.trim(), workspace: workspace.trim(), api_key, identity_map });
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <TextField
        label="URL"
        required
        autoFocus
        placeholder={HOSTED_URL}
        value={url}
        onChange={(event) => setUrl(event.target.value)}
      />
      <TextField label="Workspace" required value={workspace} onChange={(event) => setWorkspace(event.target.value)} />
      <TextField
        label="API key"
        type="password"
        autoComplete="off"
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <p className="panel-note">
        A key typed here is used for this import and never stored. Leave it empty{' '}
        {config?.has_key ? 'to use the one that Hermes has for this server' : 'if the server needs none'}.
      </p>
      <TextArea
        label="Identity map (optional)"
        spellCheck={false}
        aria-invalid={mapError !== null}
        placeholder={'{"peers": {"honcho:NAME": "LOCAL-ID"}}'}
        value={map}
        onChange={(event) => setMap(event.target.value)}
      />
      <p className="panel-note">Without a map, you say who is who in Identity afterwards.</p>
      {mapError && <Failure error={mapError} />}
      <DialogActions>
        <Button type="submit" variant="primary">
          Preview
        </Button>
      </DialogActions>
    </form>
  );
}
