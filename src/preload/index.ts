// The preload script. It exposes the page's only interface to the main process, as `window.margin`.
import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { boxed, type Bridge, channels, unboxed } from '#contract/bridge'

/**
 * For each pending call, by its ticket number, the function to call when its last interim message has
 * arrived.
 */
const waitingCalls = new Map<number, () => void>()
let lastTicket = 0

ipcRenderer.on(channels.lastInterim, (_event, ticket: number) => waitingCalls.get(ticket)?.())

/**
 * Sends a request to the main process. The reply uses a different channel from interim messages (progress and
 * updates), and could arrive before them. So it is delayed until the main process signals that it has sent
 * them all.
 */
const call: Bridge['call'] = async (request, name, input) => {
  lastTicket++
  const ticket = lastTicket
  const interimsEnded = new Promise<void>((resolve) => waitingCalls.set(ticket, resolve))
  try {
    const reply = await ipcRenderer.invoke(channels.call, request, name, unboxed(input), ticket)
    if (reply.ok) await interimsEnded
    return boxed(reply)
  } finally {
    waitingCalls.delete(ticket)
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
  // Only a File that the user really dropped has a path: a File that the page constructed gives "".
  acceptDrop: (file) => ipcRenderer.invoke(channels.drop, webUtils.getPathForFile(file as File))
}

contextBridge.exposeInMainWorld('margin', bridge)
