import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, noiseCsv, sample, test, type Margin } from './harness'

// These tests damage and replace the library’s files.
test.use({ ownApp: true })

const libraryOf = (margin: Margin) => join(margin.dataFolder, 'library.sqlite')
const names = async (margin: Margin) => (await margin.call('library.datasets', null)).map(({ name }) => name)
const questions = async (margin: Margin) =>
  (await margin.dialogs.shown()).map(({ message, detail }) => `${message} ${detail}`).join('\n')

async function backUp(margin: Margin): Promise<string> {
  const backup = margin.file('backup.sqlite')
  await margin.dialogs.save(backup)
  await margin.menu('Back up the library…')
  await expect(margin.page.getByText(/is backed up/).first()).toBeVisible()
  return backup
}

test('a dataset outlives its file, can be re-typed, and gives its space back', async ({ margin }) => {
  const path = margin.file('noise.csv', noiseCsv(80_000, 10))
  const { id } = await margin.importFile(path)
  const { handle } = await margin.choose(path)
  rmSync(path)
  await expect(
    margin.call('dataset.import', { parts: [{ file: handle }], name: 'gone', options: {} })
  ).rejects.toThrow(/moved or deleted/)
  await margin.restart()
  const options = { columns: [{ name: 'x1', type: 'text' as const }] }
  const { versionId } = await margin.call('dataset.reread', { datasetId: id, change: options })
  const { columns, rowCount } = await margin.call('dataset.describe', { versionId })
  expect([rowCount, columns[0].type, columns[1].type]).toEqual([80_000, 'text', 'number'])

  await margin.call('dataset.delete', { datasetId: id })
  await margin.quit()
  expect(statSync(libraryOf(margin)).size).toBeGreaterThan(4 << 20)
  await margin.launch()
  await expect.poll(() => statSync(libraryOf(margin)).size).toBeLessThan(1 << 20)
})

test('the menu backs up and restores, and refuses a file that is no backup', async ({ margin }) => {
  await margin.importFile(sample('iris.csv'))
  const backup = await backUp(margin)
  await margin.importFile(sample('penguins.csv'))

  await margin.dialogs.open(sample('concrete.csv'))
  await margin.dialogs.press('Restore')
  await margin.menu('Restore a backup…')
  await expect.poll(() => questions(margin)).toMatch(/Nothing has changed.*not a Margin library/)
  await margin.dialogs.press('OK')
  expect(await names(margin)).toEqual(['iris', 'penguins'])

  // Margin refuses another restore until the stubbed message box has taken its answer and the first has ended.
  const openDialogCount = async () =>
    (await margin.dialogs.shown()).filter(({ kind }) => kind === 'open').length
  const countBefore = await openDialogCount()
  await expect(async () => {
    await margin.menu('Restore a backup…')
    expect(await openDialogCount()).toBeGreaterThan(countBefore)
  }).toPass()
  await margin.dialogs.open(backup)
  await margin.dialogs.press('Restore')
  await expect(margin.page.getByText('The backup is restored.').first()).toBeVisible()
  expect(await names(margin)).toEqual(['iris'])
  expect(readdirSync(join(margin.dataFolder, 'backups'))).toEqual([expect.stringMatching(/^replaced-/)])
})

test('a damaged library is set aside unchanged, and a restore is offered', async ({ margin }) => {
  await margin.importFile(sample('iris.csv'))
  const backup = await backUp(margin)
  await margin.quit()
  const damaged = readFileSync(libraryOf(margin)).fill('x', 1 << 14, 4 << 14)
  writeFileSync(libraryOf(margin), damaged)

  await margin.launch()
  await expect.poll(() => questions(margin)).toMatch(/damaged.*set aside/)
  await margin.dialogs.open(backup)
  await margin.dialogs.press('Restore a backup…')
  expect(await names(margin)).toEqual(['iris'])
  const backups = join(margin.dataFolder, 'backups')
  expect(readFileSync(join(backups, readdirSync(backups)[0], 'library.sqlite')).equals(damaged)).toBe(true)
})

/**
 * Keeps a file of the data folder from being renamed. Gives a function that awaits the complaint, lets go and answers.
 */
function hold(margin: Margin, name: string): (button: string) => Promise<void> {
  const marker = join(margin.dataFolder, `${name}.held`)
  writeFileSync(marker, '')
  return async (button) => {
    await expect.poll(() => questions(margin)).toMatch(/Another program.*has the library open/)
    rmSync(marker)
    await margin.dialogs.press(button)
  }
}

async function restoreWhileHeld(margin: Margin, name: string, button: string): Promise<void> {
  await margin.importFile(sample('iris.csv'))
  const backup = await backUp(margin)
  await margin.importFile(sample('penguins.csv'))
  await margin.dialogs.open(backup)
  const answer = hold(margin, name)
  await margin.dialogs.press('Restore')
  const reloaded = margin.page.waitForEvent('load')
  await margin.menu('Restore a backup…')
  await reloaded
  await answer(button)
}

for (const name of ['library.sqlite', 'incoming.sqlite']) {
  test(`a restore that finds ${name} busy is done by “Try again”`, async ({ margin }) => {
    await restoreWhileHeld(margin, name, 'Try again')
    await expect(margin.page.getByText('The backup is restored.').first()).toBeVisible()
    expect(await names(margin)).toEqual(['iris'])
    const backups = join(margin.dataFolder, 'backups')
    expect(readdirSync(backups)).toEqual([expect.stringMatching(/^replaced-.*Z$/)])

    await margin.dialogs.open(join(backups, readdirSync(backups)[0], 'library.sqlite'))
    await margin.dialogs.press('Restore')
    await margin.menu('Restore a backup…')
    await expect(margin.page.getByRole('navigation').getByText('penguins', { exact: true })).toBeVisible()
  })
}

test('a restore that is given up keeps the library, and claims nothing', async ({ margin }) => {
  await restoreWhileHeld(margin, 'library.sqlite', 'Cancel')
  await expect(margin.page.getByRole('navigation').getByText('penguins', { exact: true })).toBeVisible()
  await expect(margin.page.getByText('The backup is restored.')).toHaveCount(0)
  expect(readdirSync(join(margin.dataFolder, 'backups'))).toEqual([])
})

test('a damaged library whose log is busy is set aside whole by “Try again”', async ({ margin }) => {
  await margin.importFile(sample('iris.csv'))
  const backup = await backUp(margin)
  await margin.kill()
  writeFileSync(libraryOf(margin), 'damaged')
  const log = readFileSync(`${libraryOf(margin)}-wal`)
  // Without its header a log is not read, and so cannot make up for the damage.
  writeFileSync(`${libraryOf(margin)}-wal`, log.fill(0, 0, 32))
  const answer = hold(margin, 'library.sqlite-wal')

  await margin.launch()
  await answer('Try again')
  await margin.dialogs.open(backup)
  await margin.dialogs.press('Restore a backup…')
  await expect(margin.page.getByText('The backup is restored.').first()).toBeVisible()
  expect(await names(margin)).toEqual(['iris'])
  const backups = join(margin.dataFolder, 'backups')
  const kept = (name: string) => readFileSync(join(backups, readdirSync(backups)[0], name))
  expect(readdirSync(backups)).toHaveLength(1)
  expect([String(kept('library.sqlite')), kept('library.sqlite-wal').equals(log)]).toEqual(['damaged', true])
})

test('a newer library is refused untouched', async ({ margin }) => {
  await margin.importFile(sample('iris.csv'))
  await margin.quit()
  const newer = readFileSync(libraryOf(margin))
  // SQLite's header holds user_version here.
  newer.writeUInt32BE(999, 60)
  writeFileSync(libraryOf(margin), newer)

  await margin.launch()
  await expect.poll(() => questions(margin)).toMatch(/newer version of Margin/)
  const { exited } = margin
  await margin.dialogs.press('Quit')
  await exited
  expect(readFileSync(libraryOf(margin)).equals(newer)).toBe(true)
})
