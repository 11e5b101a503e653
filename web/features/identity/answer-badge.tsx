import { Clock, Link2, Unlink2, UserRoundPlus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Question } from '../../../shared/schemas/questions.ts';
import { Badge } from '../../ui/controls/badge.tsx';

const ANSWERS = {
  same: { label: 'Same person', icon: Link2, tone: 'success' },
  new: { label: 'New person', icon: UserRoundPlus, tone: 'accent' },
  different: { label: 'Different people', icon: Unlink2, tone: 'neutral' },
  later: { label: 'Later', icon: Clock, tone: 'neutral' },
} as const;

export function AnswerBadge({ question }: { question: Question }): ReactElement | null {
  const answer = question.status === 'answered' ? question.answer : question.deferred && 'later';
  if (!answer) return null;
  const { label, ...look } = ANSWERS[answer];
  return <Badge {...look}>{label}</Badge>;
}
