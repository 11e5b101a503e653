/** Where the person goes from an open finding. */
export interface Moves {
  /** It has been decided, and the next is about to open. */
  isMoving: boolean;
  onDecided: () => Promise<void>;
  onUndone: () => void;
  onBack: () => void;
}
