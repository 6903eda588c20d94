// What the window shows and exports belongs to the model that it names, and nothing that the user chose is lost.
import { readFileSync } from 'node:fs'
import type { Locator } from '@playwright/test'
import type { FitSettings } from '#core/settings/settings'
import { overlappingCsv } from './actions/tables'
import { button, enter, expect, type Margin, noiseCsv, sample, showTab, test, untilSettled } from './harness'
import { fitAndDraw, openFitTab, untilIdle } from './harness/fit-tab'

const region = ({ page }: Margin, name: string): Locator => page.getByRole('region', { name, exact: true })
const box = ({ page }: Margin, name: string): Locator => page.getByRole('textbox', { name, exact: true })

async function save(margin: Margin): Promise<void> {
  await button(margin.page, 'Save model').click()
  await expect(margin.page.locator('.saved')).toBeVisible()
}

test('a model that was saved before a retype opens and is exported as it was, without a fit', async ({
  margin
}) => {
  const { page } = margin
  const { id: datasetId } = await openFitTab(margin, margin.file('rows.csv', overlappingCsv(400, 1)))
  await fitAndDraw(margin)
  await save(margin)
  const headline = region(margin, 'How good it is').getByRole('heading')
  await expect(headline).toContainText(/\d/)
  const outcome = await headline.innerText()
  const [saved] = await margin.call('model.list', { datasetId })

  await showTab(page, 'Data')
  await button(page, 'Type of grade: number').click()
  await page.getByRole('menuitem', { name: 'Read as a category' }).click()
  await expect(button(page, 'Type of grade: category')).toBeVisible()
  await showTab(page, 'Fit')
  await enter(page, 'C', '500')
  await untilIdle(margin)

  const fits = async (): Promise<number> =>
    (await margin.requests()).filter(({ name }) => name === 'fit.run').length
  const fitsBefore = await fits()
  await showTab(page, 'Compare')
  await button(page, /^Open /).click()
  await expect(page.getByText('all its figures are from the data as it was')).toBeVisible()
  await untilSettled(page)
  await expect(headline).toHaveText(outcome)
  await expect(page.locator('.results .stale')).toHaveCount(0)

  await button(page, 'Export model').click()
  await page.getByRole('menuitem', { name: 'Model file…' }).click()
  await margin.dialogs.save(margin.file('model.json'))
  await button(page, 'Export…').click()
  await expect(region(margin, 'Messages')).toContainText('Exported')
  const { model } = JSON.parse(readFileSync(margin.file('model.json'), 'utf8'))
  expect([model.data.fingerprint, model.settings.cost]).toEqual([saved.fingerprint, 1])
  expect(await fits()).toBe(fitsBefore)
})

test('a model whose folds wait has no trade-off of another, and a refused success rate is not saved', async ({
  margin
}) => {
  const { page } = margin
  const { id: datasetId } = await openFitTab(margin, margin.file('rows.csv', overlappingCsv(400, 1)))
  await fitAndDraw(margin)
  await showTab(page, 'Threshold')
  const threshold = region(margin, 'Threshold')
  await expect(button(threshold, 'Best F1')).toBeEnabled()
  // A cancel of folds is noted for every model of the same fit, so this is as if the linear model's had been cancelled.
  const [{ versionId, name }] = await margin.call('library.datasets', null)
  const { settings } = (await margin.call('state.read', { key: `fit-${datasetId}` })) as {
    settings: FitSettings
  }
  const linear = await margin.call('fit.run', {
    versionId,
    name,
    settings: { ...settings, kernel: 'linear' },
    startFrom: null,
    allowSlowFit: true
  })
  await margin.call('scores.deferFolds', { modelId: linear.id })
  await page.getByRole('radio', { name: 'Linear' }).click()
  await expect(button(page, 'Cross-validate')).toBeVisible()
  await expect(button(threshold, 'Best F1')).toHaveCount(0)
  await button(page, 'Cross-validate').click()
  await expect(button(threshold, 'Best F1')).toBeEnabled()

  await showTab(page, 'Worth')
  await enter(page, 'Success rate, %', '150')
  await button(page, 'Save model').click()
  await expect(region(margin, 'Messages')).toContainText('The model was not saved. Give a percentage')
  expect(await margin.call('model.list', { datasetId })).toEqual([])
})

test('Predict keeps its search, filter and Top for other reasons, and its file after a visit elsewhere', async ({
  margin
}) => {
  const { page } = margin
  await margin.importFile(sample('iris.csv'))
  await openFitTab(margin, margin.file('rows.csv', overlappingCsv(400, 1)))
  const visit = (name: string): Promise<void> => page.locator(`nav button[title=${name}]`).click()
  await visit('rows')
  await showTab(page, 'Fit')
  await fitAndDraw(margin)
  await showTab(page, 'Predict')
  await margin.dialogs.open(margin.file('new.csv', overlappingCsv(300, 2)))
  await button(page, 'Choose a file…').click()
  const search = page.getByRole('searchbox', { name: 'Search the rows' })
  const filter = page.getByRole('combobox', { name: 'Which rows' })
  await search.fill('1')
  await filter.selectOption({ label: 'Wrongly predicted' })

  // The new reasons arrive in the middle of the typing.
  await page.getByRole('combobox', { name: 'Reasons for each row' }).selectOption({ label: '2 reasons' })
  await box(margin, 'Top').pressSequentially('1')
  await expect(page.getByRole('columnheader', { name: /reason.2/i })).toBeVisible()
  await page.keyboard.type('00\n')
  await expect(region(margin, 'Predictions').getByRole('status')).toContainText(
    /\d+ of the top 100 of 300 rows/
  )
  await expect(search).toHaveValue('1')
  await expect(filter.locator('option:checked')).toHaveText('Wrongly predicted')

  await visit('iris')
  await visit('rows')
  await expect(region(margin, 'What to predict')).toContainText('new.csv')
  await expect(button(page, 'Export the top 100')).toBeEnabled()
})

test('quitting during a search leaves the user’s settings and model', async ({ margin }) => {
  await openFitTab(margin, margin.file('noise.csv', noiseCsv(3000, 12)), { cost: 0.37, folds: 0 })
  await fitAndDraw(margin)
  const named = (): Locator => margin.page.locator('.results')
  const own = await named().getAttribute('data-named-model')
  await button(margin.page, 'Find the best model').click()
  await expect(named()).not.toHaveAttribute('data-named-model', own!, { timeout: 90_000 })
  await margin.restart()
  await showTab(margin.page, 'Fit')
  await expect(box(margin, 'C')).toHaveValue('0.37')
  await expect(named()).toHaveAttribute('data-named-model', own!)
})

test('the search keeps the user’s log of the target', async ({ margin }) => {
  const { page } = margin
  const log = { column: 'y', kind: 'log' } as const
  // The target is linear in x, so the search would not choose its log.
  const rows = Array.from(
    { length: 80 },
    (_, x) => `${(x * 37) % 80},${x % 7},${1 + 3 * ((x * 37) % 80) + (x % 3)}`
  )
  const file = margin.file('line.csv', ['x,z,y', ...rows].join('\n'))
  const { id: datasetId } = await openFitTab(margin, file, {
    target: 'y',
    features: ['x', 'z'],
    transforms: [log]
  })
  await button(page, 'Find the best model').click()
  await expect(button(page, 'What was tried')).toBeVisible({ timeout: 90_000 })
  await save(margin)
  const [saved] = await margin.call('model.list', { datasetId })
  expect(saved.settings.transforms).toContainEqual(log)
})
