// Release 2 wrote this library, from two generated files that are now read otherwise.
// In “patients”, it kept −999 as an age, and took a pulse of “>120” for a category. In “firms”, it left out a last firm
// named Total. “first firms” is a subset of “firms”, which also has a saved model.
import { readFileSync, writeFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { button, command, expect, type Margin, showTab, test } from './harness'
import { customers, fixture, libraryOf } from './releases/fixtures'

async function openEarlierLibrary(unlaunched: Margin) {
  writeFileSync(libraryOf(unlaunched), gunzipSync(readFileSync(fixture('2', 'read-otherwise.sqlite.gz'))))
  const margin = await unlaunched.launch()
  const [patients, firms, firstFirms] = await margin.call('library.datasets', null)
  return { margin, patients, firms, firstFirms }
}

async function describeNewest(margin: Margin, datasetId: number) {
  const datasets = await margin.call('library.datasets', null)
  return margin.call(
    'dataset.describe',
    datasets.find(({ id }) => id === datasetId)!
  )
}

const asCategory = (name: string) => ({ columns: [{ name, type: 'category' as const }] })

test('a retype that would change other cells says so, and waits for an answer', async ({ unlaunched }) => {
  const { margin, patients } = await openEarlierLibrary(unlaunched)
  const { page } = margin
  const stored = await describeNewest(margin, patients.id)
  await page.getByRole('navigation').getByText('patients').click()
  await showTab(page, 'Data')
  const dialog = page.getByRole('dialog', { name: 'Other data would change too' })
  async function retypeAsCategory(name: string) {
    await button(page, `Type of ${name}: number`).click()
    await page.getByRole('menuitem', { name: 'Read as a category' }).click()
  }

  await retypeAsCategory('stars')
  await expect(dialog).toContainText(
    'In “age”, 3 cells would change. Row 5 would be missing instead of -999.'
  )
  await expect(dialog).toContainText('“pulse” would hold numbers instead of')
  await button(dialog, 'Cancel').click()
  await expect(page.getByText('The dataset was not changed.')).toBeVisible()
  expect(await describeNewest(margin, patients.id)).toEqual(stored)

  await retypeAsCategory('stars')
  await button(dialog, 'Make all these changes').click()
  await expect(button(page, 'Type of stars: category')).toBeVisible()
  await expect(button(page, 'Type of pulse: number')).toBeVisible()
  await button(page, 'Undo').click()
  await expect(button(page, 'Type of stars: number')).toBeVisible()
  expect((await describeNewest(margin, patients.id)).columns).toEqual(stored.columns)

  await retypeAsCategory('stars')
  await button(dialog, 'Make all these changes').click()
  await expect(button(page, 'Type of stars: category')).toBeVisible()
  await retypeAsCategory('pulse')
  await expect(button(page, 'Type of pulse: category')).toBeVisible()
})

test('only changes that were not asked for are listed, rows among them', async ({ unlaunched }) => {
  const { margin, patients, firms, firstFirms } = await openEarlierLibrary(unlaunched)
  const unasked = ({ id }: typeof firms, name: string) =>
    margin.call('data.unaskedChanges', { datasetId: id, change: asCategory(name) })
  expect((await unasked(patients, 'age'))?.changedColumns).toMatchObject([{ name: 'pulse' }])
  expect((await unasked(firms, 'stars'))?.rowCounts).toEqual({ before: 40, after: 41 })
  await expect(unasked(firstFirms, 'stars')).rejects.toThrow(/subset/)
})

test('scoring and an update keep to the stored rows and cells', async ({ unlaunched }) => {
  const { margin, patients, firms, firstFirms } = await openEarlierLibrary(unlaunched)
  const [model] = await margin.call('model.list', { datasetId: firms.id })
  for (const { versionId, rowCount } of [firms, firstFirms]) {
    const { result } = await margin.call('predict.score', {
      resultKey: `version ${versionId}`,
      scoring: { modelId: model.id, rows: { from: 'dataset', versionId }, mapping: [] }
    })
    expect(result?.cachedRows).toBe(rowCount)
  }

  const more = await margin.choose(
    margin.file('more.csv', 'age,pulse,stars,ill\n33,70,many,no\n41,75,2,yes\n')
  )
  const options = asCategory('stars')
  await margin.call('update.apply', { datasetId: patients.id, files: [more.handle], options, mode: 'add' })
  const { rowCount, columns } = await describeNewest(margin, patients.id)
  expect(rowCount).toBe(62)
  expect(columns[0]).toMatchObject({ name: 'age', type: 'number', missing: 0 })
  expect(columns[1].type).not.toBe('number')
  expect(columns[2]).toMatchObject({ name: 'stars', type: 'category' })
})

test('a report says when the training file no longer gives the model’s table', () => {
  const report = (name: string) =>
    command('export', fixture('2', 'models', `${name}.json`), '--format', 'html', '--data', customers)
  // This model was told that −999 is missing, as it now is unasked. The other took it for an age.
  expect(report('rbf').status).toBe(0)
  expect(report('linear-regression')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('an earlier version of Margin read it differently')
  })
})
