import { claimForm } from '../../shared/text.ts';
import { insertQuestion, type NewQuestion, questionsAbout } from '../store/questions.ts';
import type { Store } from '../store/store.ts';

/** Stores each question until it is answered, and returns their ids. One that was asked before keeps its id. */
export function askQuestions(store: Store, questions: readonly NewQuestion[], askedBy: string): string[] {
  return questions.map((question) => {
    const asked = questionsAbout(store, question.peer_id).find(
      (earlier) => claimForm(earlier.question) === claimForm(question.question),
    );
    return asked?.id ?? insertQuestion(store, question, askedBy);
  });
}
