import { test as base, expect, type TestInfo } from '@playwright/test'
import { Margin } from './margin'
import { resetApp } from './reset-app'

export { expect }
export { Margin, sample } from './margin'
export { fitInput } from './fits'
export {
  button,
  command,
  enter,
  expectAccessible,
  launcher,
  showTab,
  solverStatus,
  untilSettled
} from './page'
export { isRunning, killProcess } from './processes'
export { noiseCsv } from './tables'

interface Fixtures {
  /** With `test.use({ ownApp: true })`, `margin` is started for the test, on a data folder that was never used. */
  ownApp: boolean
  /** The running app, with an empty library. */
  margin: Margin
  /** An app of the test's own before its launch, for a test that first prepares the data folder or needs no window. */
  unlaunched: Margin
}

async function photographFailure({ page }: Margin, info: TestInfo): Promise<void> {
  if (info.status === info.expectedStatus) return
  await page?.screenshot({ path: info.outputPath('failure.png'), timeout: 5000 }).catch(() => undefined)
}

/**
 * A test fails on any error in the page or defect in the log. Starting an app costs more than most tests do, so the
 * tests of one worker take turns with one. Playwright replaces the worker, and so the app, after a failure.
 */
export const test = base.extend<Fixtures, { sharedApp: Margin }>({
  ownApp: [false, { option: true }],
  sharedApp: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const margin = new Margin()
      await use(margin)
      await margin.dispose()
    },
    { scope: 'worker' }
  ],
  // eslint-disable-next-line no-empty-pattern -- As above.
  unlaunched: async ({}, use, info) => {
    const margin = new Margin()
    await use(margin)
    await photographFailure(margin, info)
    const faults = margin.faults()
    await margin.dispose()
    expect(faults).toEqual([])
  },
  margin: async ({ ownApp, unlaunched, sharedApp }, use, info) => {
    if (ownApp) return use(await unlaunched.launch())
    if (!sharedApp.exited) await sharedApp.launch()
    await use(sharedApp)
    await photographFailure(sharedApp, info)
    if (info.status === info.expectedStatus) await resetApp(sharedApp)
    expect(sharedApp.faults()).toEqual([])
  }
})
