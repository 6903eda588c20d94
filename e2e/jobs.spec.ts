import { expect, isRunning, killProcess, noiseCsv, sample, test, type Margin } from './harness'

/** Starts, in the window, a fit that would take minutes: a huge C on noise. */
async function startLongFit(margin: Margin) {
  const { page } = margin
  const dataset = await margin.importFile(margin.file('noise.csv', noiseCsv(6000, 4)))
  await page.getByRole('tab', { name: 'Fit' }).click()
  await setCost(margin, '100000000')
  await page.getByRole('button', { name: 'Fit', exact: true }).click()
  await expect(cancelButton(margin)).toBeVisible()
  return dataset
}

async function setCost({ page }: Margin, cost: string) {
  const box = page.getByRole('textbox', { name: /^C\b/ })
  await box.fill(cost)
  await box.press('Tab')
}

const cancelButton = ({ page }: Margin) =>
  page.getByRole('contentinfo').getByRole('button', { name: 'Cancel' })
const status = ({ page }: Margin) => page.getByRole('status', { name: 'Solver status' })

test('other work goes on beside a long fit, which can be cancelled', async ({ margin }) => {
  await startLongFit(margin)
  const { versionId } = await margin.importFile(sample('iris.csv'))
  const target = await margin.call('fit.target', { versionId, target: 'species', task: null, positive: null })
  expect(target.rows).toBe(150)

  await margin.page.getByRole('navigation').getByText('noise', { exact: true }).click()
  await cancelButton(margin).click()
  await expect(status(margin)).toHaveText('No model fitted yet')
  await setCost(margin, '1')
  await margin.page.getByRole('button', { name: 'Fit', exact: true }).click()
  await expect(status(margin)).toContainText('Optimal')
})

test('a killed process gives a message and a retry, and the fit can be stopped', async ({ margin }) => {
  await startLongFit(margin)
  for (const pid of await margin.jobProcesses()) killProcess(pid)
  await expect(margin.page.getByText(/ended unexpectedly/).first()).toBeVisible()
  await margin.page.getByRole('button', { name: 'Try again' }).first().click()
  await expect(margin.page.getByRole('region', { name: 'The fit so far' })).toBeVisible()
  await margin.page.getByRole('contentinfo').getByRole('button', { name: 'Stop' }).click()
  await expect(status(margin)).toContainText(/unfinished/i)
})

test('a process that ignores a cancel is killed, and the next fit runs', async ({ margin }) => {
  test.skip(process.platform === 'win32', 'Windows has no signal that freezes a process.')
  await startLongFit(margin)
  await expect(margin.page.getByRole('region', { name: 'The fit so far' })).toBeVisible()
  const frozen = await margin.jobProcesses()
  for (const pid of frozen) process.kill(pid, 'SIGSTOP')
  await cancelButton(margin).click()
  await expect.poll(() => frozen.filter(isRunning).length).toBeLessThan(frozen.length)
  for (const pid of frozen.filter(isRunning)) process.kill(pid, 'SIGCONT')

  await margin.page.getByRole('button', { name: 'Fit', exact: true }).click()
  await expect(margin.page.getByRole('region', { name: 'The fit so far' })).toBeVisible()
  await margin.page.getByRole('contentinfo').getByRole('button', { name: 'Stop' }).click()
  await expect(status(margin)).toContainText(/unfinished/i)
})

test('Cancel is in view on a laptop at 150%', async ({ margin }) => {
  // What 1080p leaves of the page, after Windows' taskbar, title bar and menu bar.
  await margin.look({ width: 1280, height: 620 })
  await startLongFit(margin)
  await expect(cancelButton(margin)).toBeInViewport({ ratio: 1 })
})

test('quitting during work asks first, and leaves no process behind', async ({ margin }) => {
  await startLongFit(margin)
  await expect(margin.page.getByRole('region', { name: 'The fit so far' })).toBeVisible()
  const processes = await margin.app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid))
  const close = () => margin.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  await margin.dialogs.press('Keep working')
  await close()
  await expect
    .poll(() => margin.dialogs.shown())
    .toContainEqual(expect.objectContaining({ message: 'Margin is still working.' }))
  await expect(cancelButton(margin)).toBeVisible()

  await margin.dialogs.press('Quit')
  await close()
  await expect.poll(() => processes.filter(isRunning)).toEqual([])
  await margin.exited
})
