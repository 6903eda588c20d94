import { readFileSync } from 'node:fs'
import {
  button,
  command,
  enter,
  expect,
  expectAccessible,
  sample,
  showTab,
  solverStatus,
  test
} from './harness'

test('unusual rows are found, ranked with their reasons, compared and screened for', async ({ margin }) => {
  const { page } = margin
  await margin.importFile(sample('pump-readings.csv'))
  await showTab(page, 'Fit')
  await expect(page.getByText(/Looking for “yes”/)).toBeVisible()
  await page.getByRole('combobox', { name: /^Target/ }).selectOption({ label: 'Nothing: find unusual rows' })
  await button(page, 'Fit').click()
  const found = page.getByRole('region', { name: 'What it found' })
  await expect(found).toContainText(/Flags 6\d of 1,200 rows.*known cases \(fault_found = yes\)/)
  await showTab(page, 'Unusual rows')
  await expect(page.getByRole('grid', { name: 'Unusual rows' })).toContainText(
    /vibration_mm_s = [\d.]+ \(high\)/
  )
  await expectAccessible(page)
  await button(page, 'Save model').click()

  await showTab(page, 'Overview')
  await enter(page, /^Share to flag/, '10')
  await expect(found).toContainText(/Flags 12\d of/)
  await button(page, 'Save model').click()
  await showTab(page, 'Compare')
  await expect(page.getByRole('region', { name: 'Models' })).toContainText(/6\d flagged.*known · ROC area/)

  await showTab(page, 'Predict')
  await margin.dialogs.open(sample('pump-readings.csv'))
  await button(page, /^Choose a file/).click()
  await expect(page.getByRole('tabpanel', { name: 'Predict' })).toContainText(/10\.\d% predicted unusual/)
})

test('prose is read unasked, and its words are shown', async ({ margin }) => {
  const { page } = margin
  await margin.importFile(sample('support-messages.csv'))
  await showTab(page, 'Fit')
  await expect(page.getByRole('checkbox', { name: 'message' })).toBeChecked()
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText('Optimal')
  await showTab(page, 'Importance')
  await expect(page.getByRole('table', { name: 'Telling words of message' })).toContainText(
    /billing.*invoice/
  )
  await expectAccessible(page)

  await button(page, 'Save model').click()
  await showTab(page, 'Predict')
  await page.getByRole('radio', { name: 'One row, typed in' }).click()
  await page.getByRole('textbox', { name: 'message' }).fill('The driver never came with my parcel')
  await expect(page.getByRole('region', { name: 'Its prediction' })).toContainText('delivery')
  await button(page, 'Why this prediction?').click()
  await expect(page.getByRole('table', { name: 'By column' })).toContainText('driver')
})

test('ν stands in for C, and rows can be weighted', async ({ margin }) => {
  const { page } = margin
  await margin.importFile(sample('breast-cancer.csv'))
  await showTab(page, 'Fit')
  await button(page, 'Fit').click()
  await button(page, 'Use ν in place of C').click()
  await enter(page, 'ν', '0.9')
  await expect(page.getByRole('alert')).toContainText('The largest ν that works')
  await button(page, /^Use ν = 0.7/).click()
  await page.getByText('Advanced', { exact: true }).click()
  await enter(page, 'ν', '0.2')
  await page.getByRole('combobox', { name: 'Row weights' }).selectOption({ label: 'mean_area' })
  await expect(page.getByRole('checkbox', { name: 'mean_area' })).not.toBeChecked()
  await showTab(page, 'Solver')
  await expect(page.getByText(/which comes to C = /)).toBeVisible()
  await expect(page.getByText('wᵢ = mean_area / its mean')).toBeVisible()
})

test('the command gives a score for each class, on request', ({ unlaunched }) => {
  const iris = sample('iris.csv')
  const model = unlaunched.file('model.json')
  const out = unlaunched.file('out.csv')
  expect(
    command('train', iris, '--target=species', '--folds=0', '--class-scores', '--out', model).status
  ).toBe(0)
  expect(command('predict', model, iris, '--out', out).status).toBe(0)
  expect(readFileSync(out, 'utf8')).toMatch(
    /prediction,score_setosa,score_versicolor,score_virginica,note\s+.*,setosa,2\.\d+,/
  )
})
