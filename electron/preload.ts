import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, WindowEvent } from '#shared/ipc.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke('request', name, argument),
  listen: (listener) => void ipcRenderer.on('event', (_, event: WindowEvent) => listener(event)),
};

contextBridge.exposeInMainWorld('bridge', bridge);
