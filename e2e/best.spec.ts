// One click to the best model, and the command that does the same.
import { readFileSync } from 'node:fs'
import {
  button,
  command,
  enter,
  expect,
  expectAccessible,
  type Margin,
  noiseCsv,
  sample,
  showTab,
  solverStatus,
  test
} from './harness'
import { fitAndDraw, openFitTab } from './harness/fit-tab'

test.describe.configure({ timeout: 240_000 })

const region = ({ page }: Margin, name: string) => page.getByRole('region', { name, exact: true })

test('the winner is an ordinary model with its account and its yardsticks, and the command finds the same', async ({
  margin
}) => {
  const { page } = margin
  const everyOtherLine = readFileSync(sample('concrete.csv'), 'utf8')
    .split('\n')
    .filter((_, line) => line % 2 === 0)
  const concrete = margin.file('concrete.csv', everyOtherLine.join('\n'))
  const { id } = await openFitTab(margin, concrete)
  await button(page, 'Find the best model').click()
  await expect(region(margin, 'The search')).toContainText(/cut the error by \d+%/, { timeout: 90_000 })
  await expect(region(margin, 'How good it is')).toContainText(/boosted trees \([\d.]+\)/, {
    timeout: 150_000
  })
  await showTab(page, 'Performance')
  await expect(region(margin, 'Yardsticks').getByRole('row', { name: /Ridge regression/ })).toContainText(
    'Worse than this model'
  )
  await expectAccessible(page, '.results')
  await expect(page.getByRole('radio', { name: 'Learnt' })).toBeChecked()
  await button(page, 'Save model').click()
  await expect(page.getByRole('navigation')).toContainText('1 model')
  const [saved] = await margin.call('model.list', { datasetId: id })
  expect(saved.name).toMatch(/^compressive_strength · best model · \d/)
  await expect(page.getByRole('textbox', { name: 'C', exact: true })).toHaveValue(String(saved.settings.cost))

  const file = margin.file('best.json')
  const output = JSON.parse(
    command('auto', concrete, '--target', 'compressive_strength', '--folds', '0', '--out', file, '--json')
      .stdout
  )
  expect(output).toMatchObject({
    C: saved.settings.cost,
    verdict: 'optimal',
    search: { estimate: 'optimistic' },
    yardsticks: { boostedTrees: { rows: 103 } }
  })
  expect(output.holdout.rmse).toBe(
    (await margin.call('scores.source', { modelId: saved.id, source: 'holdout' }))!.rmse
  )
  expect(command('export', file, '--format', 'html').stdout).toContain('Boosted trees')

  await showTab(page, 'Compare')
  await expect(region(margin, 'Yardsticks')).toContainText('Boosted trees')
  await margin.restart()
  await showTab(margin.page, 'Fit')
  await expect(region(margin, 'The search')).toContainText('cut the error')
  expect(JSON.parse(readFileSync(file, 'utf8')).model.settings.tuned.chosen).toEqual(
    saved.settings.tuned!.chosen
  )
})

test('a model shows at once, Cancel puts all back, Stop keeps the best so far, and a typed C is not overwritten', async ({
  margin
}) => {
  const { page } = margin
  await openFitTab(margin, margin.file('noise.csv', noiseCsv(5000, 12)), { folds: 0 })
  const start = async () => {
    await button(page, 'Find the best model').click()
    await expect(region(margin, 'The search')).toContainText('the best of', { timeout: 60_000 })
  }
  await start()
  await page.getByRole('contentinfo').getByRole('button', { name: 'Cancel' }).click()
  await expect(solverStatus(page)).toHaveText('No model fitted yet')
  await start()
  await button(page, /^Stop searching/).click()
  await expect(button(page, 'What was tried')).toBeVisible({ timeout: 60_000 })
  await button(page, 'What was tried').click()
  await expect(region(margin, 'The search')).toContainText('Stopped after')
  await expect(solverStatus(page)).toContainText('Optimal')

  await start()
  await enter(page, 'C', '0.37')
  await button(page, /^Stop searching/).click()
  await expect(region(margin, 'Messages')).toContainText('so it is not on show', { timeout: 60_000 })
  await expect(page.getByRole('textbox', { name: 'C', exact: true })).toHaveValue('0.37')
})

test('the learnt kernel is drawn, and shows what it learnt', async ({ margin }) => {
  const { page } = margin
  await openFitTab(margin, sample('penguins.csv'), { folds: 0 })
  await page.getByRole('radio', { name: 'Learnt' }).click()
  await fitAndDraw(margin)
  await expect(solverStatus(page)).toContainText('Optimal')
  await expect(page.getByRole('textbox', { name: 'γ', exact: true })).toHaveCount(0)
  await expect(button(page, 'Tune C')).toBeVisible()

  await page.getByRole('tab', { name: 'Importance' }).click()
  await expect(page.getByRole('img', { name: 'What the kernel learnt' })).toBeVisible()
  await page.getByRole('combobox', { name: 'Feature whose curve is drawn' }).selectOption('bill_length_mm')
  await expect(page.getByRole('img', { name: 'The curve of bill_length_mm' })).toBeVisible()
  await expectAccessible(page, '.results')
})
