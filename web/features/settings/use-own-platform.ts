import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { namesIn } from '../../../shared/schemas/settings.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { showToast } from '../../ui/layout/toast.tsx';

/** Says whether only the owner uses a platform that names no sender. */
export function useOwnPlatform(platform: string): UseMutationResult<void, Error, boolean> {
  return useMutation({
    scope: { id: 'owner.platforms' },
    async mutationFn(isOwn: boolean) {
      // Read afresh, since the setting holds every platform, and another tab may have changed it.
      const { settings } = await call('settings', {});
      const others = namesIn(settings['owner.platforms']).filter((name) => name !== platform);
      await call('editSettings', { body: { 'owner.platforms': [...others, ...(isOwn ? [platform] : [])].join() } });
    },
    async onSuccess(_reply, isOwn) {
      showToast({ message: `${platform} ${isOwn ? 'now gets your memory' : 'no longer gets your memory'}` });
      await refreshAll();
    },
  });
}
