/** The programs whose hooks Memdesk serves. An id is also the host's default agent, and its sessions' platform. */
export const CODING_HOSTS = { 'claude-code': 'Claude Code', codex: 'Codex', gemini: 'Gemini CLI' } as const;
export type CodingHost = keyof typeof CODING_HOSTS;
export const CODING_HOST_IDS = Object.keys(CODING_HOSTS) as CodingHost[];

/** All that Memdesk can connect by editing its settings. */
export const HOSTS = { hermes: 'Hermes', ...CODING_HOSTS } as const;
export type Host = keyof typeof HOSTS;

export function isCodingHost(name: string | null | undefined): name is CodingHost {
  return CODING_HOST_IDS.includes(name as CodingHost);
}
