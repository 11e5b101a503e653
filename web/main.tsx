import './app/no-eval.ts';
import './ui/tokens.css';
import './ui/base.css';
import { start } from './app/start.tsx';

start();
