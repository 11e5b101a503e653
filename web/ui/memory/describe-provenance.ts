/** What an importer noted about a fact, as a sentence. Null if it noted nothing that a person would recognise. */
export function describeProvenance(provenance: Record<string, unknown>): string | null {
  const noted = (key: string): string | null => {
    const value = provenance[key];
    return typeof value === 'string' || typeof value === 'number' ? String(value) : null;
  };
  const file = noted('source_file');
  if (file) {
    const entry = noted('entry_index');
    return entry ? `Entry ${entry} of ${file} in Hermes` : `${file} in Hermes`;
  }
  const origin = noted('imported_from');
  if (origin) return `Imported from ${origin}`;
  const workspace = noted('honcho_workspace');
  if (!workspace) return null;
  const session = noted('honcho_session_name');
  return `A conclusion in Honcho workspace ${workspace}${session ? `, drawn from session ${session}` : ''}`;
}
