// An action finishes, or says that it did not, and what is shown is current.
import { existsSync, readFileSync } from 'node:fs'
import { describeModel } from '#presentation/model'
import { button, enter, expect, type Margin, noiseCsv, sample, showTab, solverStatus, test } from './harness'
import { fitAndDraw, openFitTab, untilIdle } from './harness/fit-tab'

const messages = ({ page }: Margin) => page.getByRole('region', { name: 'Messages' })
const cost = ({ page }: Margin) => page.getByRole('textbox', { name: 'C', exact: true })
const chooseDataset = ({ page }: Margin, name: string) =>
  page.getByRole('navigation').getByText(name, { exact: true }).click()
const savedSettings = async (margin: Margin, datasetId: number) =>
  (await margin.call('model.list', { datasetId })).map((model) => describeModel(model).replace(/ · γ.*/, ''))

async function choose({ page }: Margin, menu: string, item: string) {
  await page.getByRole('button', { name: menu }).click()
  await page.getByRole('menuitem', { name: item, exact: true }).click()
}

/** On this many rows of noise, a fit with a huge C takes minutes. */
const SLOW_ROWS = 3000

const openNoise = (margin: Margin, rows = 500) =>
  openFitTab(margin, margin.file('noise.csv', noiseCsv(rows, 4)), { folds: 0 })

test('a save outlasts the next refit, takes a number that is still being typed, and keeps the focus', async ({
  margin
}) => {
  const { id } = await openNoise(margin)
  const { page } = margin
  await fitAndDraw(margin)
  await enter(page, 'C', '10')
  await untilIdle(margin)
  await page.evaluate(`for (const name of ['Save model', 'Linear'])
    [...document.querySelectorAll('button')].find((button) => button.textContent.trim() === name).click()`)
  await expect(messages(margin)).toContainText(/Saved as “label · RBF · \d+ \w+ \d\d:\d\d”/)
  await expect(page.getByRole('radio', { name: 'Linear' })).toBeChecked()

  await cost(margin).fill('3')
  await margin.menu('Save model…')
  await expect.poll(() => savedSettings(margin, id)).toEqual(['RBF · C = 10', 'Linear · C = 3'])

  await cost(margin).fill('three')
  await margin.menu('Save model…')
  await expect(messages(margin)).toContainText('The model was not saved. C must be a number')
  await enter(page, 'C', '4')
  await button(page, 'Save model').press('Enter')
  await expect(button(page, 'Save model')).toBeDisabled()
  await expect(button(page, 'Save model')).toBeFocused()
  const models = await margin.call('model.list', { datasetId: id })
  expect(models.map(({ warmStarted }) => warmStarted)).toEqual([false, false, false])
})

test('a cancelled fit leaves the earlier model dimmed and named, and cancels its save aloud', async ({
  margin
}) => {
  const { id } = await openNoise(margin, SLOW_ROWS)
  const { page } = margin
  await fitAndDraw(margin)
  await enter(page, 'C', '100000000')
  await margin.menu('Save model…')
  await expect(messages(margin)).toContainText('Saving the RBF model with C = 100,000,000 for “noise”…')
  await page.getByRole('contentinfo').getByRole('button', { name: 'Cancel' }).click()
  await expect(messages(margin)).toContainText('for “noise” was cancelled.')
  await expect(page.getByText('since this model was fitted: RBF · C = 1 ·')).toBeVisible()
  await expect(page.locator('.picture')).toHaveClass(/stale/)
  await expect(solverStatus(page)).toHaveText('These settings have not been fitted')
  expect(await savedSettings(margin, id)).toEqual([])

  await button(page, 'Go back to its settings').click()
  await expect(cost(margin)).toHaveValue('1')
  await expect(page.locator('.panels')).not.toHaveClass(/stale/)
})

test('quitting lets a quick save finish', async ({ margin }) => {
  const { id } = await openFitTab(margin, sample('iris.csv'))
  await fitAndDraw(margin)
  await enter(margin.page, 'C', '7')
  await button(margin.page, 'Save model').click()
  await margin.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  // On a loaded machine the save is not quick, and Margin rightly asks.
  await margin.dialogs.press('Keep working').catch(() => undefined)
  await Promise.race([
    margin.exited,
    messages(margin)
      .getByText('Saved as')
      .waitFor({ timeout: 0 })
      .catch(() => margin.exited)
  ])
  await margin.restart()
  expect(await savedSettings(margin, id)).toEqual(['RBF · C = 7'])
})

test('an export goes on at another dataset, and outlasts its draft’s successors', async ({ margin }) => {
  await margin.importFile(sample('iris.csv'))
  await openNoise(margin)
  const { page } = margin
  await fitAndDraw(margin)
  await showTab(page, 'Predict')
  await margin.dialogs.open(margin.file('new.csv', noiseCsv(60_000, 4)))
  await button(page, 'Choose a file…').click()
  await choose(margin, 'Export predictions', 'CSV…')
  await showTab(page, 'Fit')
  await page.getByRole('radio', { name: 'Linear' }).click()
  for (let cost = 2; cost < 16; cost++) {
    await enter(page, 'C', String(cost))
    await untilFitted(margin)
  }
  await chooseDataset(margin, 'iris')
  await margin.dialogs.save(margin.file('out.csv'))
  await expect(messages(margin)).toContainText('Exported 60,000 rows to “out.csv”.', { timeout: 60_000 })
  expect(readFileSync(margin.file('out.csv'), 'utf8').trim().split('\n')).toHaveLength(60_001)
})

const untilFitted = (margin: Margin) =>
  expect
    .poll(async () => (await margin.requests()).findLast(({ name }) => name === 'fit.run')?.outcome, {
      intervals: [20]
    })
    .toBe('done')

test('a file that has changed since it was scored is not exported', async ({ margin }) => {
  await openNoise(margin)
  await fitAndDraw(margin)
  await showTab(margin.page, 'Predict')
  await margin.dialogs.open(margin.file('new.csv', noiseCsv(82, 4)))
  await button(margin.page, 'Choose a file…').click()
  await expect(margin.page.getByRole('button', { name: 'Export predictions' })).toBeVisible()
  await untilIdle(margin)
  margin.file('new.csv', noiseCsv(10, 4))
  await margin.dialogs.save(margin.file('out.csv'))
  await choose(margin, 'Export predictions', 'CSV…')
  await expect(messages(margin)).toContainText(
    'Exporting 82 rows failed. “new.csv” has changed since it was scored.'
  )
  expect(existsSync(margin.file('out.csv'))).toBe(false)
})

test('retypes in quick succession all hold, wherever the user goes, and Undo delete leaves them be', async ({
  margin
}) => {
  await margin.importFile(sample('iris.csv'))
  const { id } = await margin.importFile(margin.file('noise.csv', noiseCsv(200_000, 3)))
  await chooseDataset(margin, 'noise')
  for (const column of ['x1', 'x2']) await choose(margin, `Type of ${column}: number`, 'Read as text')
  await chooseDataset(margin, 'iris')
  await expect(messages(margin)).toContainText('“x2” is now text.', { timeout: 60_000 })
  await margin.menu('Undo delete')
  await expect(messages(margin)).toContainText('There is no deletion to undo.')
  const { versionId } = (await margin.call('library.datasets', null)).find((dataset) => dataset.id === id)!
  const { columns } = await margin.call('dataset.describe', { versionId })
  expect(columns.map(({ type }) => type)).toEqual(['text', 'text', 'number', 'category'])
})

test('undoing a deletion brings back the model on show, and the focus stays in the list', async ({
  margin
}) => {
  await margin.importFile(sample('penguins.csv'))
  await openFitTab(margin, sample('iris.csv'))
  const { page } = margin
  await fitAndDraw(margin)
  await button(page, 'Save model').click()
  await showTab(page, 'Compare')
  await choose(margin, 'More for species · RBF', 'Delete')
  await expect(solverStatus(page)).toHaveText('No model fitted yet')
  await margin.menu('Undo delete')
  await expect(solverStatus(page)).toContainText('Optimal')

  await choose(margin, 'Actions for iris', 'Delete')
  await expect(solverStatus(page)).toHaveText('No model fitted yet')
  await expect(page.getByRole('navigation').locator(':focus')).toHaveCount(1)
  await margin.menu('Undo delete')
  await expect(solverStatus(page)).toContainText('Optimal')
})

test('no export replaces a dataset’s file or the library, and a report has the dataset’s new name', async ({
  margin
}) => {
  const content = noiseCsv(60, 2)
  const { id } = await openFitTab(margin, margin.file('sales.csv', content))
  const { page } = margin
  await margin.dialogs.save(margin.file('sales.csv'))
  await choose(margin, 'Actions for sales', 'Export as CSV…')
  await expect(messages(margin)).toContainText('“sales” was imported from a file of this name')
  expect((await margin.dialogs.shown()).at(-1)?.defaultPath).toMatch(/sales rows\.csv$/)
  await margin.dialogs.save(`${margin.dataFolder}/library.sqlite`)
  await button(messages(margin), 'Try again').click()
  await expect(messages(margin)).toContainText('never overwrites')
  expect(readFileSync(margin.file('sales.csv'), 'utf8')).toBe(content)

  await fitAndDraw(margin)
  await margin.call('dataset.rename', { datasetId: id, name: 'Orders of May' })
  await margin.dialogs.save(margin.file('report.html'))
  await choose(margin, 'Export model', 'Report as a web page…')
  await button(page, 'Export…').click()
  await expect(messages(margin)).toContainText('“report.html”.')
  expect(readFileSync(margin.file('report.html'), 'utf8')).toContain('Data: Orders of May')
})

test('a filter takes numbers as Margin prints them, never moves its button, and a subset keeps the settings', async ({
  margin
}) => {
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${row * 10_000},${row % 7},${row % 2 ? 'a' : 'b'},${row % 5}`
  )
  const path = margin.file('houses.csv', ['price,rooms,kind,floor', ...rows].join('\n'))
  await openFitTab(margin, path, { target: 'kind', features: ['rooms', 'floor'] })
  const { page } = margin
  await showTab(page, 'Data')
  await button(page, 'Filter by price').click()
  const from = page.getByRole('textbox', { name: 'From' })
  const apply = button(page, 'Apply filter')
  const place = await apply.boundingBox()
  for (const [typed, refusal] of [
    ['', 'at least one end'],
    ['many', 'must be a number']
  ]) {
    await from.fill(typed)
    await apply.click()
    await expect(page.getByRole('dialog')).toContainText(refusal)
    expect(await apply.boundingBox()).toEqual(place)
  }
  await from.fill('250,000')
  await apply.click()
  await button(page, /^Save as/).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('dear')
  await page.keyboard.press('Enter')
  await expect(messages(margin)).toContainText('Made “dear”, with 35 rows.')
  await showTab(page, 'Fit')
  await expect(page.getByText('model to predict “kind”')).toBeVisible()
  await expect(page.getByRole('checkbox', { name: /^price/ })).not.toBeChecked()
})

test('a threshold fits nothing, is saved, and goes aloud with the scores that it was chosen for', async ({
  margin
}) => {
  const { id } = await openFitTab(margin, sample('breast-cancer.csv'))
  const { page } = margin
  await fitAndDraw(margin)
  await showTab(page, 'Threshold')
  await enter(page, 'Threshold', '50')
  await expect(page.getByText('no score lies beyond the threshold of 50')).toBeVisible()
  await enter(page, 'Threshold', '0.5')
  await margin.menu('Save model…')
  await expect(messages(margin)).toContainText('Saved as')
  expect(await margin.call('model.list', { datasetId: id })).toMatchObject([{ threshold: 0.5 }])
  await enter(page, 'C', '0.01')
  await expect(messages(margin)).toContainText('The threshold is back at its default')
  await expect(page.getByRole('textbox', { name: 'Threshold' })).toHaveValue('0')
})
