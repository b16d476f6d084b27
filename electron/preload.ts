import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, WindowEvent } from '#shared/fronts/ipc.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke('request', name, argument),
  listen: (listener) => void ipcRenderer.on('event', (_, event: WindowEvent) => listener(event)),
};

contextBridge.exposeInMainWorld('bridge', bridge);

// Here and not in the page, which must not be able to name a path.
addEventListener(
  'dragover',
  (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
);
addEventListener('drop', (event) => {
  const paths = [...(event.dataTransfer?.files ?? [])].flatMap(
    (file) => webUtils.getPathForFile(file) || [],
  );
  if (paths.length === 0) return;
  event.preventDefault();
  void ipcRenderer.invoke('drop', paths);
});
