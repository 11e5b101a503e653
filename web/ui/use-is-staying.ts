import { useRouterState } from '@tanstack/react-router';

/**
 * False while the next screen loads. The old one is still mounted then, and would bring the person back
 * if it filled in its own address.
 */
export function useIsStaying(): boolean {
  return useRouterState({ select: ({ status }) => status === 'idle' });
}
