// The measurements of the window suite. Playwright runs them in the built app, and they append their figures to a file.
import { appendFileSync } from 'node:fs'
import { type Margin, test } from '../../e2e/harness'
import { fitAndDraw, lasso, openFitTab, untilIdle } from '../../e2e/harness/fit-tab'
import { watchLongTasks } from '../support/window'
import type { Measurement, WindowPlan } from './plan'

const plan: WindowPlan = JSON.parse(process.env.MARGIN_BENCH_PLAN ?? '')
const CHANGES = 40

function note(measurement: Measurement): void {
  appendFileSync(plan.results, JSON.stringify(measurement) + '\n')
}

/** Runs in the page. Each change follows the last one's frame at once, as in a drag. */
const dragScript = `async (name, changes) => {
  const slider = document.querySelector('input[type=range][aria-label^="' + name + ' ·"]')
  const views = document.querySelector('[data-model]')
  const [start, times] = [slider.valueAsNumber, []]
  for (let change = 1; change <= changes; change++) {
    const drawn = new Promise((resolve) => new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(views, { attributeFilter: ['data-model'] }))
    const started = performance.now()
    slider.valueAsNumber = start + 0.1 * (10 - Math.abs((change % 20) - 10))
    slider.dispatchEvent(new Event('input'))
    await drawn
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    times.push(performance.now() - started)
  }
  return times
}`

for (const { name, path } of plan.redraws) {
  test(name, async ({ margin }) => {
    await openFitTab(margin, path)
    await fitAndDraw(margin)
    await margin.page.getByRole('radio', { name: 'Features' }).click()
    for (const slider of ['C', 'γ']) {
      await untilIdle(margin)
      const milliseconds: number[] = await margin.page.evaluate(`(${dragScript})('${slider}', ${CHANGES})`)
      note({ kind: 'redraw', name: `${name}, ${slider}`, milliseconds })
    }
  })
}

/** Plain selectors, since a search by role would itself be a long task in the page. */
function tour(margin: Margin): Record<string, () => Promise<unknown>> {
  const { page } = margin
  const press = (text: string) => page.locator(`button:text-is("${text}")`).first().click()
  const plot = page.locator('.picture [role=application]')
  const scrollTable = async () => {
    await page.locator('[role=grid]').first().hover()
    for (let turn = 0; turn < 10; turn++) await page.mouse.wheel(0, 40_000)
  }
  return {
    'Fit and draw': () =>
      page
        .locator('button.button:text-is("Fit")')
        .click()
        .then(() => plot.waitFor({ timeout: 120_000 })),
    'Features view': () => press('Features'),
    'Zoom and pan': async () => {
      for (const key of ['+', '+', 'ArrowLeft', 'ArrowUp', '0']) await plot.press(key)
    },
    Lasso: () => lasso(plot, [0.2, 0.2, 0.7, 0.7]),
    'Margin view': () => press('Margin view'),
    'Principal plane': () => press('Principal plane'),
    'Support vectors': () => press('Support vectors').then(() => scrollTable()),
    'Select them all': () => press('Select these rows'),
    'Explain a row': () =>
      page
        .locator('[aria-label="Support vectors"] [role=rowheader]')
        .nth(12)
        .click()
        .then(() => press('Why this prediction?')),
    'Data tab': () => press('Data').then(() => scrollTable()),
    'Explore tab': () => press('Explore'),
    'Save and compare': () =>
      press('Fit')
        .then(() => press('Save model'))
        .then(() => press('Compare')),
    'Predict tab': () => press('Predict')
  }
}

for (const { name, path } of plan.tours) {
  test(name, async ({ margin }) => {
    test.setTimeout(600_000)
    const { page } = margin
    await openFitTab(margin, path, { kernel: 'linear' })
    await watchLongTasks(margin)
    for (const [step, act] of Object.entries(tour(margin))) {
      await act()
      await untilIdle(margin)
      note({ kind: 'tasks', name: step, milliseconds: await page.evaluate('longTasks.splice(0)') })
    }
  })
}
