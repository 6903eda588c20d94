// Makes the manual's pictures with the built app: E2E_FOLDER=docs/pictures npm run test:e2e
import { join } from 'node:path'
import type { FitSettings } from '#core/settings/settings'
import { button, expect, type Margin, sample, showTab, test, untilSettled } from '../../e2e/harness'
import { fitAndDraw, openFitTab, untilIdle } from '../../e2e/harness/fit-tab'

// A picture must show nothing that another test left, such as its recent files.
test.use({ ownApp: true })

const picture = (name: string) => join(import.meta.dirname, `${name}.png`)
const flowers = { kernel: 'linear', scale: 'none', holdout: 0, folds: 0, positive: 'other' } as const
const twoFeatures = { features: ['worst_radius', 'worst_texture'], cost: 4, gamma: 0.5 }

async function fit(margin: Margin, name: string, settings: Partial<FitSettings>) {
  await margin.look({ width: 1440, height: 900, scheme: 'light' })
  await openFitTab(margin, sample(`${name}.csv`), settings)
  await fitAndDraw(margin)
  await untilSettled(margin.page)
}

async function exportChart(margin: Margin, title: RegExp, name: string) {
  await margin.dialogs.save(picture(name))
  await button(margin.page, new RegExp(`^Export image of ${title.source}`)).click()
  await expect(margin.page.getByText(`to “${name}.png”.`)).toBeVisible()
}

test('a kernel, and the objectives', async ({ margin }) => {
  await fit(margin, 'breast-cancer', twoFeatures)
  await exportChart(margin, /diagnosis by/, 'kernel')
  await showTab(margin.page, 'Solver')
  await exportChart(margin, /The primal and the dual/, 'objectives')
})

test('the margin', async ({ margin }) => {
  await fit(margin, 'iris-sepals', { ...flowers, cost: 1000 })
  await exportChart(margin, /kind by/, 'margin')
})

test('the soft margin, and a step of SMO', async ({ margin }) => {
  const { page } = margin
  await fit(margin, 'iris-sepals', { ...flowers, cost: 0.5 })
  await exportChart(margin, /kind by/, 'soft-margin')
  await button(page, 'Dismiss').click()
  await showTab(page, 'Solver')
  await button(page, 'Replay the solver…').click()
  for (let step = 1; step < 4; step++) await button(page, 'Step').click()
  await page.getByRole('dialog').screenshot({ path: picture('smo-step') })
})

test('regression', async ({ margin }) => {
  await fit(margin, 'concrete', { features: ['cement'], loss: 'hinge', epsilon: 0.8, holdout: 0, folds: 0 })
  await exportChart(margin, /compressive_strength by/, 'regression')
})

test('the views', async ({ margin }) => {
  const { page } = margin
  await fit(margin, 'breast-cancer', {})
  for (const [view, name] of [
    ['Features', 'view-slice'],
    ['Principal plane', 'view-projection'],
    ['Margin view', 'view-margin']
  ]) {
    await page.locator('.picture').getByText(view, { exact: true }).click()
    await untilIdle(margin)
    await page.locator('.picture').screenshot({ path: picture(name) })
  }
})
