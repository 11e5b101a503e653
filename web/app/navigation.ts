import { type LinkOptions, linkOptions } from '@tanstack/react-router';
import {
  HeartPulse,
  History,
  Inbox,
  Lightbulb,
  type LucideIcon,
  MessagesSquare,
  ScanText,
  Settings,
  UserRoundSearch,
  Users,
} from 'lucide-react';
import type { Status } from '../../shared/schemas/status.ts';

interface Screen {
  label: string;
  icon: LucideIcon;
  link: LinkOptions;
  /** The count of things that wait for the person there. */
  waiting?: (status: Status) => number;
}

/** The screens, in the order of the sidebar and the palette. */
export const SCREENS: Screen[] = [
  {
    label: 'Review',
    icon: Inbox,
    link: linkOptions({ to: '/review/{-$id}', params: { id: undefined } }),
    waiting: ({ counts }) => counts.pending_proposals,
  },
  {
    label: 'Health',
    icon: HeartPulse,
    link: linkOptions({ to: '/health/{-$id}', params: { id: undefined } }),
    waiting: ({ findings }) => findings.today,
  },
  {
    label: 'Identity',
    icon: UserRoundSearch,
    link: linkOptions({ to: '/identity/{-$id}', params: { id: undefined } }),
    waiting: ({ counts }) => counts.due_questions,
  },
  { label: 'Peers', icon: Users, link: linkOptions({ to: '/peers/{-$id}', params: { id: undefined } }) },
  { label: 'Facts', icon: Lightbulb, link: linkOptions({ to: '/facts/{-$id}', params: { id: undefined } }) },
  { label: 'Sessions', icon: MessagesSquare, link: linkOptions({ to: '/sessions/{-$id}', params: { id: undefined } }) },
  { label: 'Context', icon: ScanText, link: linkOptions({ to: '/context' }) },
  { label: 'History', icon: History, link: linkOptions({ to: '/history/{-$id}', params: { id: undefined } }) },
  { label: 'Settings', icon: Settings, link: linkOptions({ to: '/settings' }) },
];

const SETTINGS_BY_SECTION = [
  ['approval', ['Review policy']],
  ['recall', ['Context budget', 'Time zone', 'Search by meaning', 'Recall profiles', 'Shadow mode']],
  ['sharing', ['Live claims', 'Teams and projects', 'Default share']],
  ['agents', ['Connect an agent', 'Capture']],
  ['data', ['Import', 'Backups']],
] as const;

/** Places inside a screen, which the palette offers once something is typed. */
export const INNER_PLACES: (Pick<Screen, 'label' | 'link'> & { detail: string })[] = [
  { label: 'Past turns', detail: 'Context', link: linkOptions({ to: '/context/turns' }) },
  { label: 'Checks', detail: 'Context', link: linkOptions({ to: '/context/checks' }) },
  ...SETTINGS_BY_SECTION.flatMap(([section, labels]) =>
    labels.map((label) => ({ label, detail: 'Settings', link: linkOptions({ to: '/settings', search: { section } }) })),
  ),
];
