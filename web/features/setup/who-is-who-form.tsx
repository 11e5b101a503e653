import { useIsMutating, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { ArrowRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { WhoIsWho } from '../../../shared/routes/set-up.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox, Checkboxes, TextField } from '../../ui/controls/field.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { IMPORTING } from './found-memory.tsx';

export function WhoIsWhoForm({ name, accounts, agents }: WhoIsWho): ReactElement {
  const navigate = useNavigate();
  const isImporting = useIsMutating({ mutationKey: IMPORTING }) > 0;
  // Only what was typed is held, so that a name which an import brings still shows.
  const [typedName, setName] = useState<string>();
  const [agentNames, setAgentNames] = useState<Record<string, string>>({});
  const [isMine, setMine] = useState<Record<string, boolean>>({});
  const myName = typedName ?? name ?? '';
  const mine = accounts.map(({ alias }) => alias).filter((alias) => isMine[alias]);
  const save = useMutation({
    async mutationFn() {
      await call('sayMe', { body: { accounts: mine, display_name: myName.trim() || undefined } });
      for (const agent of agents) {
        const display_name = (agentNames[agent.id] ?? agent.name).trim();
        if (display_name) await call('editPeer', { params: { id: agent.id }, body: { display_name } });
      }
      await refreshAll();
      await navigate({ to: '/health/{-$id}', params: { id: undefined } });
    },
  });

  return (
    <form
      className="panel-row stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <TextField
        label="Your name"
        autoComplete="name"
        value={myName}
        onChange={({ target }) => setName(target.value)}
      />
      {accounts.length > 0 && (
        <Checkboxes legend="Which accounts are yours? Your agents may tell them anything that they know.">
          {accounts.map(({ alias, name: called, last_said, is_mine }) => (
            <div key={alias} className="choice">
              <Checkbox
                label={called ? `${alias} (${called})` : alias}
                checked={is_mine || Boolean(isMine[alias])}
                disabled={is_mine}
                onChange={({ target }) => setMine({ ...isMine, [alias]: target.checked })}
              />
              <p className="muted">{last_said && <UserText text={`“${last_said}”`} />}</p>
            </div>
          ))}
          {accounts.some(({ is_mine }) => is_mine) && (
            <p className="muted">To take an account back, undo that entry in History, and choose again.</p>
          )}
        </Checkboxes>
      )}
      {new Set(mine.map((alias) => alias.split(':')[0])).size < mine.length && (
        <Notice tone="warning">
          You ticked two accounts on one platform. Make sure that neither is someone else's.
        </Notice>
      )}
      {agents.map(({ id, name: called }) => (
        <TextField
          key={id}
          label={agents.length === 1 ? "Your agent's name" : `Name of the agent ${id}`}
          value={agentNames[id] ?? called}
          onChange={({ target }) => setAgentNames({ ...agentNames, [id]: target.value })}
        />
      ))}
      {save.error && <Failure error={save.error} />}
      <div className="row">
        <Button type="submit" variant="primary" icon={ArrowRight} disabled={save.isPending || isImporting}>
          Save and see the findings
        </Button>
      </div>
    </form>
  );
}
