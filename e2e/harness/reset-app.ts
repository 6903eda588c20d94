// Makes a running app ready for the next test. Ids go on counting, and the recent files and folders stay.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { type Margin, USUAL_SIZE } from './margin'

async function emptyLibrary(margin: Margin): Promise<void> {
  for (const { id } of await margin.call('library.datasets', null))
    await margin.call('dataset.delete', { datasetId: id })
  for (const { id } of await margin.call('model.list', { datasetId: null }))
    await margin.call('model.delete', { modelId: id })
}

async function untilNothingRuns(margin: Margin): Promise<void> {
  const running = async () => (await margin.requests()).filter(({ outcome }) => outcome === 'running')
  await expect.poll(running, { intervals: [20] }).toEqual([])
}

/** No request lists the keys of the window's state, so they are read from the library, in main. */
function storedStateKeys({ app, dataFolder }: Margin): Promise<string[]> {
  return app.evaluate(
    ({ app }, path) => {
      const require = process.getBuiltinModule('node:module').createRequire(`${app.getAppPath()}/`)
      const Database = require('better-sqlite3')
      const database = new Database(path, { readonly: true })
      const keys = database.prepare('SELECT key FROM state').pluck().all()
      database.close()
      return keys
    },
    join(dataFolder, 'library.sqlite')
  )
}

/** Clears what the scripts that are loaded into main have noted. */
function clearRecords({ app }: Margin): Promise<void> {
  return app.evaluate(() => {
    const { stub, watchedRequests } = globalThis as any
    stub.answers = { open: [], save: [], box: [] }
    stub.shown = []
    watchedRequests.length = 0
  })
}

function removeTestFiles({ folder, dataFolder }: Margin): void {
  const paths = readdirSync(folder).map((name) => join(folder, name))
  for (const path of paths) if (path !== dataFolder) rmSync(path, { recursive: true, maxRetries: 10 })
}

export async function resetApp(margin: Margin): Promise<void> {
  if (!margin.exited) await margin.launch()
  await emptyLibrary(margin)
  await untilNothingRuns(margin)
  for (const key of await storedStateKeys(margin)) await margin.call('state.write', { key, value: null })
  await clearRecords(margin)
  removeTestFiles(margin)
  await margin.look({ ...USUAL_SIZE, scheme: 'light' })
  await margin.page.reload()
}
