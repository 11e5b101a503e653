import { type LinkOptions, linkOptions } from '@tanstack/react-router';
import { History, Inbox, type LucideIcon } from 'lucide-react';
import type { Counts } from '../../shared/status.ts';

interface Screen {
  label: string;
  icon: LucideIcon;
  link: LinkOptions;
  /** The count of things that wait for the person there. */
  waiting?: keyof Counts;
}

/** The screens, in the order of the sidebar and the palette. */
export const SCREENS: Screen[] = [
  {
    label: 'Review',
    icon: Inbox,
    link: linkOptions({ to: '/review/{-$id}', params: { id: undefined } }),
    waiting: 'pending_proposals',
  },
  { label: 'History', icon: History, link: linkOptions({ to: '/history/{-$id}', params: { id: undefined } }) },
];
