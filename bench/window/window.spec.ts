// The measurements of the window suite. Playwright runs them in the built app, and they append their results
// to a file.
import { appendFileSync } from 'node:fs'
import { type Margin, test } from '../../e2e/harness'
import { fitAndDraw, lasso, openFitTab, untilIdle } from '../../e2e/harness/fit-tab'
import { watchLongTasks } from '../support/window'
import type { Measurement, WindowPlan } from './plan'

// A time must not depend on what an earlier case warmed up.
test.use({ ownApp: true })

const plan: WindowPlan = JSON.parse(process.env.MARGIN_BENCH_PLAN ?? '')
const CHANGES = 40

function saveMeasurement(measurement: Measurement): void {
  appendFileSync(plan.results, JSON.stringify(measurement) + '\n')
}

/**
 * Moves a slider back and forth, and returns the milliseconds from each change to its frame. Each change
 * follows the last one's frame at once, as in a drag. This runs in the page, so it can use nothing from this file.
 */
async function timeDrag({ name, changes }: { name: string; changes: number }): Promise<number[]> {
  const slider = document.querySelector<HTMLInputElement>(`input[type=range][aria-label^="${name} ·"]`)
  const views = document.querySelector('[data-model]')
  if (!slider || !views) throw new Error(`The page has no slider for ${name}, or no picture.`)
  const start = slider.valueAsNumber
  const times: number[] = []
  for (let change = 1; change <= changes; change++) {
    const modelChanged = new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect()
        resolve()
      })
      observer.observe(views, { attributeFilter: ['data-model'] })
    })
    const started = performance.now()
    // The slider goes ten steps up and ten steps down, again and again.
    const stepsFromStart = 10 - Math.abs((change % 20) - 10)
    slider.valueAsNumber = start + 0.1 * stepsFromStart
    slider.dispatchEvent(new Event('input'))
    await modelChanged
    // A timer that is set in an animation frame fires once that frame is painted.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    times.push(performance.now() - started)
  }
  return times
}

for (const { name, path } of plan.redraws) {
  test(name, async ({ margin }) => {
    await openFitTab(margin, path)
    await fitAndDraw(margin)
    await margin.page.getByRole('radio', { name: 'Features' }).click()
    for (const slider of ['C', 'γ']) {
      await untilIdle(margin)
      const milliseconds = await margin.page.evaluate(timeDrag, { name: slider, changes: CHANGES })
      saveMeasurement({ kind: 'redraw', name: `${name}, ${slider}`, milliseconds })
    }
  })
}

/**
 * Lists the steps of a tour. The selectors are plain, since a search by role would itself be a long task in the page.
 */
function tour(margin: Margin): Record<string, () => Promise<unknown>> {
  const { page } = margin
  const press = (text: string) => page.locator(`button:text-is("${text}")`).first().click()
  const plot = page.locator('.picture [role=application]')
  const scrollTable = async () => {
    await page.locator('[role=grid]').first().hover()
    for (let turn = 0; turn < 10; turn++) await page.mouse.wheel(0, 40_000)
  }
  return {
    'Fit and draw': async () => {
      await page.locator('button.button:text-is("Fit")').click()
      await plot.waitFor({ timeout: 120_000 })
    },
    'Features view': () => press('Features'),
    'Zoom and pan': async () => {
      for (const key of ['+', '+', 'ArrowLeft', 'ArrowUp', '0']) await plot.press(key)
    },
    Lasso: () => lasso(plot, [0.2, 0.2, 0.7, 0.7]),
    'Margin view': () => press('Margin view'),
    'Principal plane': () => press('Principal plane'),
    'Support vectors': () => press('Support vectors').then(() => scrollTable()),
    'Select them all': () => press('Select these rows'),
    'Explain a row': async () => {
      await page.locator('[aria-label="Support vectors"] [role=rowheader]').nth(12).click()
      await press('Why this prediction?')
    },
    'Data tab': () => press('Data').then(() => scrollTable()),
    'Explore tab': () => press('Explore'),
    'Save and compare': async () => {
      for (const text of ['Fit', 'Save model', 'Compare']) await press(text)
    },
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
      saveMeasurement({ kind: 'tasks', name: step, milliseconds: await page.evaluate('longTasks.splice(0)') })
    }
  })
}
