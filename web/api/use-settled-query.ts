import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { routeQuery } from './queries.ts';

const PAUSE_MS = 400;

/** The text to search for. A search by meaning leaves this process, so it waits for a pause in the typing. */
export function useSettledQuery(typed: string | undefined): string | undefined {
  const [settled, setSettled] = useState(typed);
  const staysHere = useQuery({ ...routeQuery('settings', {}), enabled: Boolean(typed) }).data?.embedded === null;
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), typed ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [typed]);
  return staysHere || !typed ? typed : settled;
}
