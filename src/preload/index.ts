import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { boxed, type Bridge, channels, unboxed } from '#contract/bridge'

const draining = new Map<number, () => void>()
let calls = 0

ipcRenderer.on(channels.lastInterim, (_event, ticket: number) => draining.get(ticket)?.())

/** A reply travels apart from other messages and can overtake them, so it waits for main's word that all have come. */
const call: Bridge['call'] = async (request, name, input) => {
  const ticket = ++calls
  const drained = new Promise<void>((resolve) => draining.set(ticket, resolve))
  try {
    const reply = await ipcRenderer.invoke(channels.call, request, name, unboxed(input), ticket)
    if (reply.ok) await drained
    return boxed(reply)
  } finally {
    draining.delete(ticket)
  }
}

const bridge: Bridge = {
  call,
  interrupt: (request, how) => ipcRenderer.send(channels.interrupt, request, how),
  onInterim: (listener) => {
    ipcRenderer.on(channels.interim, (_event, request, interim) => listener(request, interim))
  },
  onEvent: (listener) => {
    ipcRenderer.on(channels.event, (_event, event) => listener(event))
  },
  // Only a File that the user really dropped has a path: one that the page made up gives "".
  acceptDrop: (file) => ipcRenderer.invoke(channels.drop, webUtils.getPathForFile(file as File))
}

contextBridge.exposeInMainWorld('margin', bridge)
