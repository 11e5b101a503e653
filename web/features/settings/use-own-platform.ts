import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { HermesStatus } from '../../../shared/schemas/status.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { showToast } from '../../ui/layout/toast.tsx';

/** Says whether only the owner uses a platform that names no sender. */
export function useOwnPlatform(name: string): UseMutationResult<HermesStatus, Error, boolean> {
  return useMutation({
    // One at a time, so that the last answer is the one that is stored.
    scope: { id: `platform ${name}` },
    mutationFn: (isOwn: boolean) => call('sayWhoUses', { body: { name, used_by: isOwn ? 'owner' : 'others' } }),
    async onSuccess(_reply, isOwn) {
      showToast({ message: `${name} ${isOwn ? 'now gets your memory' : 'gets none of your private memory'}` });
      await refreshAll();
    },
  });
}
