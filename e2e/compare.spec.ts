import { readFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import Papa from 'papaparse'
import { button, command, enter, expect, expectAccessible, fitInput, sample, showTab, test } from './harness'

const tile = (page: Page, name: string) => page.getByRole('group', { name, exact: true })

async function save(page: Page, count: number) {
  await button(page, 'Save model').click()
  await expect(page.getByText(new RegExp(`rows · ${count} model`))).toBeVisible()
}

test('tune, save two models, read the verdict and open the disputed rows', async ({ margin }) => {
  const { page } = margin
  const dataset = await margin.importFile(sample('breast-cancer.csv'))
  await showTab(page, 'Fit')
  await enter(page, 'C', '0.001')
  await button(page, 'Fit').click()
  await showTab(page, 'Performance')
  await expect(page.getByText(/no better than always predicting “benign”/)).toBeVisible()
  await save(page, 1)

  await button(page, 'Tune C and γ').click()
  await expect(button(page, 'In use')).toBeVisible()
  await button(page, 'Done').click()
  await expect(tile(page, 'Cross-validated accuracy')).toContainText('optimistic')
  await save(page, 2)

  await showTab(page, 'Compare')
  const [poor, tuned] = await margin.call('model.list', { datasetId: dataset.id })
  const verdict = page.getByRole('region', { name: 'Verdict' })
  await expect(verdict.getByRole('heading')).toHaveText(
    `“${tuned.name}” is better in accuracy, by more than chance explains.`
  )
  await expect(verdict).toContainText('Exact McNemar test on 114 held-out rows: p < 0.001.')
  await expect(verdict).toContainText('(95% interval)')
  for (const name of ['ROC curve', 'Scores by fold', poor.name, tuned.name])
    await expect(page.getByRole('img', { name, exact: true })).toBeVisible()
  await expectAccessible(page, '.compare')

  // The poor model calls every row benign, so the two disagree wherever the other says malignant.
  const { holdout } = await margin.call('scores.model', { modelId: tuned.id })
  await button(page, 'Open the disputed rows').click()
  await expect(page.getByRole('tab', { name: 'Data', selected: true })).toBeVisible()
  await expect(page.getByRole('grid')).toHaveAttribute(
    'aria-rowcount',
    String(holdout!.classes[1].predicted + 1)
  )

  await showTab(page, 'Compare')
  await page.getByRole('radio', { name: 'Cross-validated' }).click()
  await expect(verdict).toContainText('Nadeau–Bengio corrected t-test on the folds of 455 training rows')
  await expect(verdict).toContainText('B: Its tuning saw these rows')
})

test('a threshold and a refit on all rows are saved with the earlier scores, and survive a restart', async ({
  margin
}) => {
  let { page } = margin
  const dataset = await margin.importFile(sample('breast-cancer.csv'))
  await showTab(page, 'Fit')
  await button(page, 'Fit').click()
  await showTab(page, 'Performance')
  await button(page, /^malignant, predicted benign: 4 rows/).click()
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '5')

  await showTab(page, 'Fit')
  await showTab(page, 'Threshold')
  await enter(page, 'Threshold', '-0.9')
  await showTab(page, 'Performance')
  await expect(button(page, /^malignant, predicted malignant: 4[12] rows/)).toBeVisible()
  // These counts come from relabelling the first fit's test. The command fits and tests anew.
  const flags = ['--target', 'diagnosis', '--threshold', '-0.9', '--folds', '0', '--json']
  const { holdout } = JSON.parse(command('train', sample('breast-cancer.csv'), ...flags).stdout)
  await expect(tile(page, 'Held-out accuracy')).toContainText(`${(100 * holdout.accuracy).toFixed(1)}%`)
  await button(page, 'Draw the learning curve').click()
  await expect(page.getByText(/going from 182 to 364 rows/)).toBeVisible()
  await expectAccessible(page, '.performance')
  const earlier = await tile(page, 'Held-out accuracy').locator('.value').innerText()

  await expect(tile(page, 'Support vectors')).toContainText('of 569 training rows')
  await save(page, 1)
  ;({ page } = await margin.restart())
  await expect(tile(page, 'Held-out accuracy')).toContainText(
    new RegExp(`${earlier}.*114 rows.*before the refit`)
  )
  expect(await margin.call('model.list', { datasetId: dataset.id })).toMatchObject([
    { threshold: -0.9, trainingRows: 569 }
  ])
})

test('unlike models are kept apart until they are evaluated again, and the table can be managed and exported', async ({
  margin
}) => {
  const { page } = margin
  const dataset = await margin.importFile(sample('concrete.csv'))
  // Saved without any view having asked for their scores.
  for (const change of [{ kernel: 'linear' as const, seed: 2 }, { cost: 10 }]) {
    const draft = await margin.call('fit.run', await fitInput(margin, dataset, change))
    await margin.call('model.save', { modelId: draft.id })
  }
  const [linear, rbf] = await margin.call('model.list', { datasetId: dataset.id })
  expect(
    await margin.request('compare.pair', { modelId: linear.id, otherId: rbf.id, metric: 'rmse' })
  ).toMatchObject({ failure: { code: 'unlike-models' } })

  await showTab(page, 'Compare')
  await expect(page.getByText('These models have different splits')).toBeVisible()
  await button(page, 'Evaluate again on one split').click()
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(`“${rbf.name}” is better`)

  const names = page.getByRole('table', { name: 'Saved models' }).locator('label')
  await button(page, 'Held-out').click()
  await button(page, 'Held-out').click()
  await expect(names).toHaveText([linear.name, `${linear.name} (again)`, rbf.name])

  await button(page, `More for ${rbf.name}`).click()
  await page.getByRole('menuitem', { name: 'Rename or add notes…' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('=best')
  await page.getByRole('textbox', { name: 'Notes' }).fill('For March,\nmaybe')
  await button(page, 'Save').click()
  await button(page, `More for ${linear.name}`).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(names).toHaveText([`${linear.name} (again)`, '=best'])
  await button(page, 'Undo').click()
  await expect(names).toHaveCount(3)

  await margin.dialogs.save(margin.file('models.csv'))
  await button(page, 'Export CSV').click()
  await expect(page.getByText('to “models.csv”.')).toBeVisible()
  const rows = Papa.parse<Record<string, string>>(readFileSync(margin.file('models.csv'), 'utf8').trim(), {
    header: true
  }).data
  const { holdout } = await margin.call('scores.model', { modelId: rbf.id })
  expect(rows.map((row) => row.comparable_group)).toEqual(['1', '2', '2'])
  expect(rows[2]).toMatchObject({
    name: "'=best",
    notes: 'For March,\nmaybe',
    C: '10',
    holdout_rmse: String(holdout!.rmse)
  })

  await button(page, 'Open =best in Fit').click()
  await expect(page.getByRole('textbox', { name: 'C', exact: true })).toHaveValue('10')
})
