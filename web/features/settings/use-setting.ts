import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { SettingName, Settings, SettingsReply } from '../../../shared/schemas/settings.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { showToast } from '../../ui/layout/toast.tsx';

/** Saves one setting. Settings make no history entry, so there is no Undo to offer. */
export function useSetting<Name extends SettingName>(
  name: Name,
  describe: (value: Settings[Name]) => string,
): UseMutationResult<SettingsReply, Error, Settings[Name]> {
  return useMutation({
    // One at a time, so that the last choice is the one that is stored.
    scope: { id: name },
    mutationFn: (value: Settings[Name]) => call('editSettings', { body: { [name]: value } }),
    async onSuccess(_reply, value) {
      showToast({ message: describe(value) });
      await refreshAll();
    },
  });
}
