import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { renameFile } from '#files/rename-file'
import { finishSettingAside, putInPlace, setAside } from './set-aside'
import { scratchLibrary } from './testing/scratch-library'

vi.mock('#files/rename-file', { spy: true })

const FILES = ['library.sqlite', 'library.sqlite-shm', 'library.sqlite-wal']
const contents = (folder: string) =>
  readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name), 'utf8'))

/** Each file holds its own name. The renames are of the library, its two logs and their folder. */
async function failedAtRename(count: number) {
  const scratch = scratchLibrary()
  for (const name of FILES) writeFileSync(join(scratch.folder, name), name)
  const actual = await vi.importActual<{ renameFile: typeof renameFile }>('#files/rename-file')
  for (let at = 1; at < count; at++) vi.mocked(renameFile).mockImplementationOnce(actual.renameFile)
  vi.mocked(renameFile).mockRejectedValueOnce(new Error('busy'))
  await expect(setAside(scratch.path, scratch.backups, 'replaced')).rejects.toThrow('busy')
  return scratch
}

test.each([1, 2, 3, 4])('when rename %i fails, a second try leaves the files together', async (count) => {
  const { folder, path, backups } = await failedAtRename(count)
  const kept = await setAside(path, backups, 'replaced')
  expect([readdirSync(folder), readdirSync(backups), contents(kept)]).toEqual([
    ['backups'],
    [basename(kept)],
    FILES
  ])
})

test.each([2, 3, 4])('when rename %i fails, the next start brings them together', async (count) => {
  const { folder, path, backups } = await failedAtRename(count)
  const kept = await finishSettingAside(path, backups)
  expect([readdirSync(folder), contents(kept!)]).toEqual([['backups'], FILES])
})

test('a library that never moved keeps its log and its place', async () => {
  const { folder, path, backups } = await failedAtRename(1)
  const incoming = join(folder, 'incoming.sqlite')
  writeFileSync(incoming, 'backup')
  expect([await finishSettingAside(path, backups), await putInPlace(incoming, path)]).toEqual([null, false])
  expect([readdirSync(folder).sort(), readdirSync(backups)]).toEqual([['backups', ...FILES], []])
})

test('a backup never meets the log of another library', async () => {
  const { folder, path } = scratchLibrary()
  const incoming = join(folder, 'incoming.sqlite')
  writeFileSync(incoming, 'backup')
  writeFileSync(`${path}-wal`, 'stray')
  expect(await putInPlace(incoming, path)).toBe(true)
  expect([readdirSync(folder), contents(folder)]).toEqual([['library.sqlite'], ['backup']])
})
