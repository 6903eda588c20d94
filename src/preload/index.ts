import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { boxed, type Bridge, channels, unboxed } from '#contract/bridge'

/** Each call has a ticket, and waits here for its last interim message. */
const waitingCalls = new Map<number, () => void>()
let lastTicket = 0

ipcRenderer.on(channels.lastInterim, (_event, ticket: number) => waitingCalls.get(ticket)?.())

/**
 * A reply travels separately from the interim messages, and can overtake them. So it is held back until main
 * says that the last of them has been sent.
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
  // Only a File that the user really dropped has a path: one that the page made up gives "".
  acceptDrop: (file) => ipcRenderer.invoke(channels.drop, webUtils.getPathForFile(file as File))
}

contextBridge.exposeInMainWorld('margin', bridge)
