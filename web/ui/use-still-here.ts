import { useRouter } from '@tanstack/react-router';

/** Tells whether the person is still where they were. A reply may come long after its act, and must not fetch them back. */
export function useStillHere(): () => boolean {
  const router = useRouter();
  const { pathname } = router.state.location;
  return () => router.state.location.pathname === pathname;
}
