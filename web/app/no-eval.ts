import { config } from 'zod';

// zod probes for eval when it builds a schema, and the security policy reports that. So no schema loads before this.
config({ jitless: true });
