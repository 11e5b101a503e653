export interface Shortcut {
  /** A `KeyboardEvent.key`, after an optional `Mod+` (Ctrl or Cmd) or `Alt+`. */
  key: string;
  label: string;
  section: string;
  /** Holding the key repeats it. Only for moving about. */
  repeats?: true;
  /** Off in a read-only store. */
  writes?: true;
  /** It only marks a draft, so a quick second press is meant. Any other key that writes takes two as one. */
  drafts?: true;
  /** Also works while typing in a field. */
  inFields?: true;
}

const table = {
  nextItem: { key: 'j', label: 'Next in the list', section: 'Move', repeats: true },
  previousItem: { key: 'k', label: 'Previous in the list', section: 'Move', repeats: true },
  nextChange: { key: 'n', label: 'Next change, line, suggestion or fix', section: 'Move', repeats: true },
  previousChange: { key: 'p', label: 'Previous change, line, suggestion or fix', section: 'Move', repeats: true },
  nextTab: { key: 't', label: 'Next tab', section: 'Move' },
  accept: {
    key: 'y',
    label: 'Accept the change or fix, or keep the fact',
    section: 'Decide',
    writes: true,
    drafts: true,
  },
  skip: {
    key: 'x',
    label: 'Skip the change, dismiss the finding, or undo the fact',
    section: 'Decide',
    writes: true,
    drafts: true,
  },
  edit: { key: 'e', label: 'Edit in place', section: 'Decide', writes: true },
  replaceOlder: { key: 'u', label: 'Replace the older fact, or keep both', section: 'Decide', writes: true },
  takeSuggestion: { key: 'g', label: 'Use the suggested wording', section: 'Decide', writes: true },
  restoreWording: { key: 'o', label: 'Restore the original wording', section: 'Decide', writes: true },
  moveLineUp: { key: 'Alt+ArrowUp', label: 'Move the card line up', section: 'Decide', writes: true, drafts: true },
  moveLineDown: {
    key: 'Alt+ArrowDown',
    label: 'Move the card line down',
    section: 'Decide',
    writes: true,
    drafts: true,
  },
  apply: { key: 'Mod+Enter', label: 'Apply the proposal or fix', section: 'Finish', writes: true },
  reject: { key: 'r', label: 'Reject the proposal', section: 'Finish', writes: true },
  rebase: { key: 'b', label: 'Rebase a stale proposal', section: 'Finish', writes: true },
  applyUnflagged: { key: 'A', label: 'Apply or keep all unflagged', section: 'Finish', writes: true },
  undo: { key: 'z', label: 'Undo', section: 'Finish', writes: true },
  samePerson: { key: 's', label: 'Same person: move the aliases', section: 'Identity', writes: true },
  merge: { key: 'm', label: 'Merge into another peer', section: 'Identity', writes: true },
  newPerson: { key: 'w', label: 'New person', section: 'Identity', writes: true },
  differentPeople: { key: 'd', label: 'Different people', section: 'Identity', writes: true },
  later: { key: 'l', label: 'Answer later', section: 'Identity', writes: true },
  select: { key: 'v', label: 'Select the fact', section: 'Facts', writes: true, drafts: true },
  selectAll: { key: 'V', label: 'Select all loaded facts, or none', section: 'Facts', writes: true },
  promote: { key: 'P', label: 'Promote facts', section: 'Facts', writes: true },
  retract: { key: 'R', label: 'Retract facts', section: 'Facts', writes: true },
  end: { key: 'E', label: 'End facts now', section: 'Facts', writes: true },
  pin: { key: 'i', label: 'Pin or unpin the fact', section: 'Facts', writes: true },
  replaceFact: { key: 'U', label: 'Replace the fact with a new one', section: 'Facts', writes: true },
  addFact: { key: 'a', label: 'Add a fact', section: 'Facts', writes: true },
  forget: { key: 'F', label: 'Forget this peer, session or fact', section: 'Forget', writes: true },
  forgetMessage: { key: 'X', label: 'Forget the highlighted message', section: 'Forget', writes: true },
  addPatch: { key: 'c', label: 'Add a patch', section: 'General', writes: true },
  maintenance: { key: 'M', label: 'Run maintenance', section: 'General', writes: true },
  search: { key: '/', label: 'Search', section: 'General' },
  palette: { key: 'Mod+k', label: 'Command palette', section: 'General', inFields: true },
  help: { key: '?', label: 'Keyboard shortcuts', section: 'General' },
} satisfies Record<string, Shortcut>;

export type Command = keyof typeof table;

/** Every key of the dashboard. The handlers, the help and the palette all read this. */
export const SHORTCUTS: Record<Command, Shortcut> = table;
export const COMMANDS = Object.keys(table).filter((name): name is Command => name in table);

/** Writes a key press as the table does. */
export function keyOf(event: KeyboardEvent): string {
  // Some layouts type "/" or "?" with AltGr, which Windows reports as Ctrl and Alt.
  if (event.getModifierState('AltGraph')) return event.key;
  // Shift decides a letter's case, so that Caps Lock does not turn one command into another.
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const key = event.key.length === 1 ? letter : event.key;
  return `${event.ctrlKey || event.metaKey ? 'Mod+' : ''}${event.altKey ? 'Alt+' : ''}${key}`;
}
