import { config } from 'zod';
import './ui/tokens.css';
import './ui/base.css';

// zod probes for eval when it builds a schema, and the security policy reports that. So no schema loads before this.
config({ jitless: true });
void import('./app/start.tsx').then(({ start }) => start());
