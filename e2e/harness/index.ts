import { test as base, expect } from '@playwright/test'
import { Margin } from './margin'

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

/**
 * `margin` is the running app. `unlaunched` is the same before its launch, for a test that first
 * prepares the data folder. Either fails its test on an error in the page or a defect in the log.
 */
export const test = base.extend<{ unlaunched: Margin; margin: Margin }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  unlaunched: async ({}, use, info) => {
    const margin = new Margin()
    await use(margin)
    if (info.status !== info.expectedStatus) {
      await margin.page
        ?.screenshot({ path: info.outputPath('failure.png'), timeout: 5000 })
        .catch(() => undefined)
    }
    const defects = margin.app ? margin.log().match(/^.*(Defect|Uncaught|Unhandled).*(\n {4}at .*)*/gm) : null
    await margin.dispose()
    expect([...margin.errors, ...(defects ?? [])]).toEqual([])
  },
  margin: async ({ unlaunched }, use) => use(await unlaunched.launch())
})
