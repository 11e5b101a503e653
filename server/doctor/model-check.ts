import { LOCAL } from '../../shared/schemas/meaning.ts';
import { firstFault, remedyFor } from '../models/built-in/model-files.ts';
import { endpointOf } from '../models/embeddings.ts';
import type { Store } from '../store/store.ts';
import type { Problem } from './problem.ts';

/** It has no repair, since nothing is downloaded unless the person asks for that. */
export function checkBuiltInModel(store: Store): Problem[] {
  const endpoint = endpointOf(store);
  const fault = endpoint?.url === LOCAL && firstFault(endpoint.model, 'checksum');
  return fault ? [{ problem: `The built-in model cannot run: ${fault}.`, fix: remedyFor(endpoint.model) }] : [];
}
