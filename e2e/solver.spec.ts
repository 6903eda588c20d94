import type { Page } from '@playwright/test'
import {
  button,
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

async function openFit(margin: Margin, path: string): Promise<Page> {
  await margin.importFile(path)
  await showTab(margin.page, 'Fit')
  return margin.page
}

test('the worked example, its certificate and its replay', async ({ margin }) => {
  const page = await openFit(margin, sample('iris-sepals.csv'))
  await page.getByRole('button', { name: /make other the positive class/ }).click()
  await page.getByRole('radio', { name: 'Linear' }).click()
  await enter(page, 'C', '0')
  await expect(page.getByRole('alert')).toHaveText('C must be greater than 0.')
  await enter(page, 'C', '1000')
  await page.getByText('Validation', { exact: true }).click()
  await enter(page, /^Held out/, '0')
  await page.getByText('Advanced', { exact: true }).click()
  await page.getByLabel('Scaling').selectOption({ label: 'None' })
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText(/Optimal · \d+ /)

  await showTab(page, 'Solver')
  await expect(page.getByRole('table', { name: 'Weights' }).locator('tbody td:last-child')).toHaveText([
    '3.333',
    '−5',
    '−2'
  ])
  await expect(page.getByRole('table', { name: 'Rows by KKT case' }).locator('td:last-child')).toHaveText([
    '35',
    '3',
    '0',
    '0'
  ])
  await expect(page.getByRole('group', { name: 'Primal value' })).toContainText('18.055')
  await expect(page.getByRole('group', { name: 'Dual value' })).toContainText('18.055')

  await page.getByRole('button', { name: 'Replay the solver…' }).click()
  const replay = page.getByRole('dialog')
  await expect(replay.getByRole('status')).toContainText(/Row \d+: λ 0 → /)
  await replay.getByRole('button', { name: 'Step', exact: true }).click()
  await expect(replay.getByRole('img', { name: 'The boundary after step 2' })).toBeVisible()
  await replay.getByRole('slider', { name: 'SMO step' }).press('End')
  await expect(replay.getByRole('status')).toContainText(/Dual 18\.05.*SMO is done/)
  await expectAccessible(page)
})

test('inseparable rows are shown, and a soft margin is one click away', async ({ margin }) => {
  const page = await openFit(
    margin,
    margin.file('crossed.csv', 'a,b,kind\n0.5,0.5,p\n1.5,1.5,p\n0.5,1.5,q\n1.5,0.5,q\n')
  )
  await page.getByText('Validation', { exact: true }).click()
  await enter(page, /^Held out/, '0')
  await page.getByRole('radio', { name: 'Linear' }).click()
  await page.getByRole('checkbox', { name: 'Hard margin' }).check()
  await button(page, 'Fit').click()
  await expect(page.getByRole('alert')).toContainText(/separat.*Rows in conflict: 1, 2, 3, 4/)
  await page.getByRole('button', { name: 'Use a soft margin' }).click()
  await expect(solverStatus(page)).toContainText('Optimal')

  await page.getByRole('radio', { name: 'Sigmoid' }).click()
  await expect(solverStatus(page)).toContainText('Converged')
  await page.getByRole('group', { name: 'Features' }).getByRole('button', { name: 'None' }).click()
  await button(page, 'Fit').click()
  await expect(page.getByRole('alert')).toContainText('no features')
  await expect(solverStatus(page)).toHaveText('These settings have not been fitted')
  await expect(page.locator('.picture.stale [role=application]')).toBeVisible()
})

test('a fit that runs out of time is marked everywhere, and continues to the optimum', async ({ margin }) => {
  const page = await openFit(margin, margin.file('noise.csv', noiseCsv(2500, 6)))
  await page.getByRole('checkbox', { name: 'Refit as settings change' }).uncheck()
  await page.getByText('Advanced', { exact: true }).click()
  await enter(page, /^Time limit/, '0.001')
  await enter(page, 'C', '10')
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText(/Unfinished · the time limit came first/)
  await page.getByRole('button', { name: 'Save model' }).click()
  await showTab(page, 'Compare')
  await expect(page.getByRole('tabpanel', { name: 'Compare' }).getByText('Unfinished').first()).toBeVisible()

  await showTab(page, 'Fit')
  await page.getByRole('button', { name: 'Continue' }).click()
  await expect(solverStatus(page)).toContainText('Optimal')
})
