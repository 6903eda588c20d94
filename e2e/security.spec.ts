import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root } from '../scripts/run.js'
import { expect, test } from './harness'

// These tests read the whole log, and provoke errors in the page.
test.use({ ownApp: true })

test('the page is sandboxed, and reaches no network, file, window or permission', async ({ margin }) => {
  let visits = 0
  const server = createServer((_, response) => response.end(String(++visits)))
    .listen(0, '127.0.0.1')
    .unref()
  await once(server, 'listening')
  const web = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  const file = pathToFileURL(margin.file('private.txt', 'private')).href

  const seen = await margin.page.evaluate(
    async (addresses) => {
      const script = Object.assign(document.createElement('script'), { textContent: 'window.ran = true' })
      document.head.append(script)
      return {
        globals: ['require', 'process', 'Buffer', 'ran'].filter((name) => name in window),
        fetched: await Promise.all(
          addresses.map((address) =>
            fetch(address).then(
              () => true,
              () => false
            )
          )
        ),
        opened: window.open(addresses[0]),
        permission: await Notification.requestPermission()
      }
    },
    [web, file]
  )
  expect(seen).toEqual({ globals: [], fetched: [false, false], opened: null, permission: 'denied' })

  const fromMain = await margin.app.evaluate(async ({ BrowserWindow, net, session }, web) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const prevented = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented))
    )
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(web)}`)
    const { sandbox, contextIsolation } = (webContents as any).getLastWebPreferences()
    const reached = (partition: string) =>
      session
        .fromPartition(partition)
        .fetch(web)
        .then(
          () => true,
          () => false
        )
    return {
      settings: { sandbox, contextIsolation },
      prevented: await prevented,
      reached: [await reached(''), await reached('another')],
      outsidePage: (await net.fetch('margin://app/assets/..%2F..%2Fmain%2Findex.js')).status
    }
  }, web)
  expect(fromMain).toEqual({
    settings: { sandbox: true, contextIsolation: true },
    prevented: true,
    reached: [false, false],
    outsidePage: 404
  })
  expect(visits).toBe(0)
  expect(margin.errors.splice(0).join()).toMatch(/Content Security Policy/)
})

test('main checks each message, and logs nothing of the user’s', async ({ margin }) => {
  const path = margin.file('confidential.csv', 'salary,name\n91234,Zelda\n')
  const refusal = async (name: string, input: unknown) => {
    const reply = await margin.request(name as never, input as never)
    return reply.ok ? 'accepted' : reply.failure.code
  }
  expect(await refusal('constructor', null)).toBe('bad-request')
  expect(await refusal('internal.checkLibrary', { path })).toBe('bad-request')
  expect(await refusal('dataset.rename', { datasetId: '1 OR 1', name: 'x' })).toBe('bad-request')
  expect(await refusal('dataset.import', { parts: [{ file: path }], name: 'x', options: {} })).toBe(
    'not-found'
  )
  const dropped = await margin.page.evaluate(
    (path) => (window as any).margin.acceptDrop(new File([], path)),
    path
  )
  expect(dropped.ok).toBe(false)

  const fromAnotherWindow = await margin.app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } })
      await other.loadURL('data:text/html,')
      return other.webContents
        .executeJavaScript("margin.call(1, 'library.datasets', new Set([null])).then(([reply]) => reply)")
        .finally(() => other.destroy())
    },
    join(root, 'out/preload/index.cjs')
  )
  expect(fromAnotherWindow.failure.message).toMatch(/own window/)

  await expect(margin.importFile(path, { columns: [{ name: 'Zelda' }] })).rejects.toThrow(/Zelda.*salary/)
  expect(margin.log()).toMatch(/dataset.import failed: unknown-column/)
  expect(margin.log()).not.toMatch(/Zelda|91234|salary|confidential/)
})
