import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { ignoreDoubleClicksOnButtons } from './shell/double-click.ts';
import { queryClient } from './state/api.ts';
import { connect } from './state/connect.ts';

connect();
ignoreDoubleClicksOnButtons();

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
