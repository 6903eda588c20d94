// Loaded into main before the app. It notes how each of the window's requests ends, and changes nothing.
const { ipcMain } = require('electron')

const KEPT = 1000
const requests = (globalThis.watchedRequests = [])
const handle = ipcMain.handle.bind(ipcMain)

ipcMain.handle = (channel, listener) =>
  handle(channel, async (event, ...values) => {
    const request = { name: values[1], outcome: 'running', started: Date.now(), milliseconds: 0 }
    if (requests.push(request) > KEPT) requests.shift()
    const reply = await listener(event, ...values)
    Object.assign(request, {
      outcome: reply.ok ? 'done' : reply.failure.code,
      milliseconds: Date.now() - request.started
    })
    return reply
  })
