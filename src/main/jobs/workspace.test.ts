import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { SpareRoom } from '#library/spare-room'
import { addBlob, addVersion, scratchLibrary } from '#library/testing/scratch-library'
import { Workspace } from './workspace'

// Electron's own module does not exist on its Node, and these tests run no job.
vi.mock('./pool', () => ({
  ProcessPool: class {
    close = vi.fn()
  }
}))
vi.mock('../log', () => ({ log: expect.unreachable }))

test('a permanent deletion from a full library frees its room at once, and spares a replaced version', async () => {
  const { open, path, folder } = scratchLibrary()
  const library = await open()
  const sparePath = join(folder, 'spare')
  const workspace = new Workspace(library, new SpareRoom(sparePath))
  onTestFinished(() => workspace.close())
  await expect.poll(() => existsSync(sparePath), { timeout: 30_000 }).toBe(true)
  const large = addVersion(library, { name: 'large' }, 12)
  const small = addVersion(library, { name: 'small' })
  const updated = addVersion(library, { datasetId: small.id })
  library.connection.pragma(`max_page_count = ${library.connection.pragma('page_count')}`)
  expect(() => addBlob(library, 8)).toThrow(/full/)
  expect(workspace.needsRoom).toBe(false)
  workspace.noteFullDisk()
  expect(workspace.needsRoom).toBe(true)

  await workspace.deletePermanently(() => library.datasets.delete(large.id))
  expect(statSync(path).size + statSync(`${path}-wal`).size).toBeLessThan(1 << 20)
  expect([existsSync(sparePath), workspace.needsRoom]).toEqual([true, false])
  expect(library.datasets.list()).toEqual([updated])
  expect(library.datasets.version(small.versionId).datasetId).toBe(small.id)
  expect(addVersion(library, { name: 'next' }, 8).name).toBe('next')
})
