import type { ReactElement, ReactNode } from 'react';
import { revealHidden } from '../../../shared/text/text.ts';
import './user-text.css';

/** Stored text: never markup, in its own direction, with hidden characters spelled out. */
export function UserText({ text }: { text: string }): ReactElement {
  return (
    <span className="user-text" dir="auto">
      {revealed(text)}
    </span>
  );
}

/** For one piece of a longer text, whose container has the `user-text` class and `dir="auto"`. */
export function revealed(text: string): ReactNode {
  const visible = revealHidden(text);
  if (visible === text) return text;
  return visible.split(/(⟨U\+[0-9A-F]+⟩)/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} className="hidden-character" title="A hidden character">
        {piece}
      </span>
    ),
  );
}
