import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { connect } from './state/flow.ts';

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
connect();
