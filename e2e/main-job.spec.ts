import { readFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import Papa from 'papaparse'
import {
  button,
  enter,
  expect,
  expectAccessible,
  sample,
  showTab,
  solverStatus,
  test,
  untilSettled
} from './harness'

const NEW_FLOWERS =
  'tag,petal_width,petal_length,sepal_width,sepal_length\n007,0.2,1.4,3.4,5.0\n008,1.3,4.1,2.8,5.8\n009,2.3,6.1,3.1,7.2\n'

function readCsv(path: string) {
  return Papa.parse<Record<string, string>>(readFileSync(path, 'utf8').trim(), { header: true }).data
}

test('import, fit and save two models, restart, compare, and export predictions', async ({ margin }) => {
  let { page } = margin
  await margin.dialogs.open(sample('iris.csv'))
  await button(page, 'Import data…').click()
  await button(page, 'Import').click()
  await expect(page.getByRole('grid').getByRole('gridcell', { name: 'setosa' }).first()).toBeVisible()

  await showTab(page, 'Fit')
  await page.getByRole('checkbox', { name: 'Refit as settings change' }).uncheck()
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText('Optimal')
  await expect(page.getByRole('group', { name: 'Held-out accuracy' })).toContainText('baseline 33')
  await button(page, 'Save model').click()
  await expect(page.getByText('150 rows · 1 model')).toBeVisible()
  await page.getByRole('radio', { name: 'Linear' }).click()
  await enter(page, 'C', '10')
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText('interior-point')
  await button(page, 'Save model').click()
  await expect(page.getByText('150 rows · 2 models')).toBeVisible()
  await page.getByRole('radio', { name: 'Sigmoid' }).click()
  await enter(page, 'C', '0.5')
  await button(page, 'Fit').click()
  await expect(solverStatus(page)).toContainText('Converged')
  await untilSettled(page)

  ;({ page } = await margin.restart())
  await expect(solverStatus(page)).toContainText('Converged')
  await expect(page.getByRole('textbox', { name: 'C', exact: true })).toHaveValue('0.5')
  await showTab(page, 'Compare')
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('30 held-out rows')
  await button(page, /^Open species · Linear · .* in Fit$/).click()
  await expect(solverStatus(page)).toContainText('Optimal')

  await showTab(page, 'Predict')
  await margin.dialogs.open(margin.file('new.csv', NEW_FLOWERS))
  await button(page, 'Choose a file…').click()
  await margin.dialogs.save(margin.file('predictions.csv'))
  await page.getByRole('button', { name: 'Export predictions' }).click()
  await page.getByRole('menuitem', { name: 'CSV…', exact: true }).click()
  await expect(page.getByText('“predictions.csv”.')).toBeVisible()
  expect(
    readCsv(margin.file('predictions.csv')).map(({ tag, prediction, note }) => [tag, prediction, note])
  ).toEqual([
    ['007', 'setosa', ''],
    ['008', 'versicolor', ''],
    ['009', 'virginica', '']
  ])
})

async function tabTo(page: Page, control: Locator) {
  await expect(control).toBeEnabled()
  for (let presses = 0; presses < 120; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return
    await page.keyboard.press('Tab')
  }
  throw new Error(`The Tab key never reaches ${control}`)
}

test(
  'the job can be done by keyboard alone, and every tab is accessible in both themes',
  { tag: '@long' },
  async ({ margin }) => {
    test.slow()
    const { page } = margin
    const press = async (control: Locator, key = 'Enter') => {
      await tabTo(page, control)
      await page.keyboard.press(key)
    }
    const check = async () => {
      for (const scheme of ['dark', 'light'] as const) {
        await margin.look({ scheme })
        await expectAccessible(page)
      }
    }
    const nextTab = async (list: string, name: string) => {
      await press(
        page.getByRole('tablist', { name: list }).getByRole('tab', { selected: true }),
        'ArrowRight'
      )
      await expect(page.getByRole('tab', { name, exact: true })).toHaveAttribute('aria-selected', 'true')
    }

    await tabTo(page, page.getByRole('button', { name: /^penguins/ }))
    await check()
    await page.keyboard.press('Enter')
    await tabTo(page, button(page, 'Import'))
    await check()
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await check()
    await nextTab('Steps', 'Explore')
    await check()
    await nextTab('Steps', 'Fit')
    for (const count of [1, 2]) {
      await press(page.getByRole('slider', { name: /^C / }), 'PageUp')
      await press(button(page, 'Fit'))
      await press(button(page, 'Save model'))
      await expect(page.getByText(`344 rows · ${count} model`)).toBeVisible()
    }
    await check()
    for (const panel of ['Performance', 'Importance', 'Why', 'Labels', 'Support vectors', 'Solver']) {
      await nextTab('About the model', panel)
      await check()
    }
    await nextTab('Steps', 'Compare')
    await check()
    await nextTab('Steps', 'Predict')
    await margin.dialogs.open(sample('penguins.csv'))
    await press(button(page, 'Choose a file…'))
    await tabTo(page, page.getByRole('button', { name: 'Export predictions' }))
    await check()
    await margin.dialogs.save(margin.file('predictions.csv'))
    await page.keyboard.press('Enter')
    await expect(page.getByRole('menuitem', { name: 'CSV…', exact: true })).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(page.getByText('“predictions.csv”.')).toBeVisible()
    expect(readCsv(margin.file('predictions.csv'))).toHaveLength(344)
  }
)
