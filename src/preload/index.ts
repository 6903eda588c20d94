import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { channels, type Bridge } from '#contract/bridge'

const bridge: Bridge = {
  call: (request, name, input) => ipcRenderer.invoke(channels.call, request, name, input),
  interrupt: (request, how) => ipcRenderer.send(channels.interrupt, request, how),
  onInterim: (listener) =>
    void ipcRenderer.on(channels.interim, (_event, request, interim) => listener(request, interim)),
  onEvent: (listener) => void ipcRenderer.on(channels.event, (_event, event) => listener(event)),
  // Only a File that the user really dropped has a path: one that the page made up gives "".
  acceptDrop: (file) => ipcRenderer.invoke(channels.drop, webUtils.getPathForFile(file as File))
}

contextBridge.exposeInMainWorld('margin', bridge)
