// The guide's jobs, step by step from an empty library. With WRITE_PICTURES=1, they take its pictures.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { button, enter, expect, expectAccessible, type Margin, sample, showTab, test } from './harness'
import { untilIdle } from './harness/fit-tab'

test.describe.configure({ timeout: 240_000 })

const region = ({ page }: Margin, name: string) => page.getByRole('region', { name, exact: true })
const pick = ({ page }: Margin, name: string, label: string) =>
  page.getByRole('combobox', { name }).selectOption({ label })

async function picture(margin: Margin, name: string, part?: Locator): Promise<void> {
  if (!process.env.WRITE_PICTURES) return
  await untilIdle(margin)
  await button(margin.page, 'Dismiss').evaluateAll((all) =>
    all.forEach((own) => (own as HTMLElement).click())
  )
  await margin.page.mouse.move(0, 0)
  await part?.scrollIntoViewIfNeeded()
  await margin.page.waitForTimeout(400)
  await (part ?? margin.page).screenshot({ path: join(import.meta.dirname, `../docs/pictures/${name}.png`) })
}

async function importSample(margin: Margin, name: string, target?: string): Promise<void> {
  await margin.look({ width: 1440, height: 900, scheme: 'light' })
  await button(margin.page, new RegExp(`^${name}`)).click()
  if (target) await pick(margin, 'What to predict', target)
  await button(margin.page, 'Import').click()
  await expect(margin.page.getByRole('grid', { name: 'Rows of the dataset' })).toBeVisible()
}

async function openStep({ page }: Margin, name: string): Promise<void> {
  await button(page, 'Prepare').click()
  await page.getByRole('menuitem', { name }).click()
}

async function findBest(margin: Margin): Promise<void> {
  await showTab(margin.page, 'Fit')
  await button(margin.page, 'Find the best model').click()
  await expect(region(margin, 'How good it is')).toContainText('regression (', { timeout: 180_000 })
}

async function save({ page }: Margin): Promise<void> {
  await button(page, 'Save model').click()
  await expect(page.getByText(/Rename it in Compare/)).toBeVisible()
}

async function exported(margin: Margin, menu: string, item: string, name: string): Promise<string> {
  await margin.dialogs.save(margin.file(name))
  await margin.page.getByRole('button', { name: menu }).click()
  await margin.page.getByRole('menuitem', { name: item }).click()
  if (menu === 'Export model') await button(margin.page, 'Export…').click()
  await expect(margin.page.getByText(`“${name}”.`)).toBeVisible({ timeout: 60_000 })
  return readFileSync(margin.file(name), 'utf8')
}

async function score(margin: Margin, name: string): Promise<void> {
  await showTab(margin.page, 'Predict')
  await margin.dialogs.open(sample(name))
  await button(margin.page, 'Choose a file…').click()
}

test(
  'a call list with its reasons, its worth and a page for the manager',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    await importSample(margin, 'customers-may')
    await showTab(page, 'Fit')
    await pick(margin, 'Goal', 'Rank the likeliest first · ROC area')
    await findBest(margin)
    await picture(margin, 'window')

    await showTab(page, 'Worth')
    const stakes = {
      'An action costs': '10',
      'A success is worth': '200',
      'Success rate, %': '30',
      'Capacity, in rows': '200'
    }
    for (const [name, value] of Object.entries(stakes)) await enter(page, name, value)
    await expect(region(margin, 'The plan')).toContainText('Act on the top 200 of 2,000 rows')
    await button(page, 'Set the threshold').click()
    await expect(button(page, 'The threshold is set')).toBeVisible()
    await picture(margin, 'worth')
    await save(margin)

    await score(margin, 'customers-june.csv')
    await enter(page, 'Top', '200')
    await pick(margin, 'Reasons for each row', '3 reasons')
    const first = page.getByRole('grid').getByRole('row').nth(1)
    await expect(first).toContainText(/C1\d+.*yes.*%.* = /)
    await picture(margin, 'call-list')
    const calls = (await exported(margin, 'Export the top 200', 'CSV…', 'calls.csv')).trim().split('\n')
    expect(calls).toHaveLength(201)
    expect(calls.filter((line) => /,yes,yes,/.test(line)).length).toBeGreaterThan(140)
    await first.click()
    await expect(page.getByRole('table', { name: 'By column' })).toContainText('contract = monthly')
    await picture(margin, 'why', page.getByRole('dialog'))
    await button(page, 'Close').click()
    expect(await exported(margin, 'Export model', 'Report as a web page', 'report.html')).toMatch(
      /Act on the top 200[^]*Cautions[^]*Appendix/
    )
  }
)

test(
  'a rare event, with no setting touched, beside the yardsticks in every segment',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    await importSample(margin, 'pump-readings')
    await findBest(margin)
    await expect(region(margin, 'How good it is')).toContainText(
      /Finds [5-7] of the 7 whose fault_found is “yes”/
    )
    await picture(margin, 'rare-event')
    await showTab(page, 'Performance')
    await pick(margin, 'Scores by', 'shift')
    await expect(region(margin, 'Segments')).toContainText(/Boosted trees.*day.*night/)
    await expectAccessible(page, '.results')
    await picture(margin, 'segments', region(margin, 'Segments'))
  }
)

test(
  'prices with a long tail, a computed ratio and an interval for each row',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    await importSample(margin, 'house-prices')
    await button(page, 'Add column…').click()
    await page.getByRole('textbox', { name: 'Name' }).fill('m2 per room')
    await page.getByRole('textbox', { name: 'Formula' }).fill('[floor_m2] / [rooms]')
    await expect(page.getByRole('dialog').getByRole('status')).toContainText('The result is a number')
    await picture(margin, 'formula', page.getByRole('dialog'))
    await button(page, 'Add column').click()
    await expect(page.getByText(/ticked it as a feature/)).toBeVisible()

    await findBest(margin)
    await showTab(page, 'Intervals')
    await pick(margin, 'Prediction interval', 'To hold 90% of the values')
    await expect(region(margin, 'How sure')).toContainText(/held-out rows\)(8[5-9]|9[0-5])\.\d%/)
    await save(margin)
    await showTab(page, 'Predict')
    await page.getByRole('radio', { name: 'The held-out rows' }).click()
    await expect(page.getByRole('columnheader', { name: 'high' })).toBeVisible()
    await expectAccessible(page)
    await picture(margin, 'ranges')
    const [header, ...rows] = (await exported(margin, 'Export predictions', 'CSV…', 'prices.csv'))
      .trim()
      .split('\n')
      .map((line) => line.split(','))
    const [prediction, low, high] = ['prediction', 'low', 'high'].map((name) => header.indexOf(name))
    const widths = rows
      .toSorted((a, b) => +a[prediction] - +b[prediction])
      .map((row) => +row[high] - +row[low])
    expect(widths.at(-1)).toBeGreaterThan(3 * widths[0])
  }
)

test('next month’s file: fit again, compare and score', { tag: '@long' }, async ({ margin }) => {
  const { page } = margin
  await importSample(margin, 'customers-may')
  await showTab(page, 'Fit')
  await button(page, 'Fit').click()
  await save(margin)

  await showTab(page, 'Data')
  await margin.dialogs.open(sample('customers-june.csv'))
  await button(page, 'Update from a file…').click()
  await expect(region(margin, 'Shifted distributions')).toContainText('monthly_charge')
  await picture(margin, 'update', page.getByRole('dialog'))
  await button(page, 'Update').click()
  await button(page, 'Fit again on this data').click()
  await button(page, 'Save and compare').click()
  await expect(region(margin, 'Verdict')).toContainText(/Tested on \d+ of B’s 800 held-out rows/)
  await picture(margin, 'compare')

  const [, newer] = await margin.call('model.list', { datasetId: 1 })
  await score(margin, 'customers-june.csv')
  await expect(page.getByRole('combobox', { name: 'Model' }).locator(':checked')).toHaveText(newer.name)
  await expect(region(margin, 'Summary')).toContainText('2,000')
})

test('unusual rows, with nothing to predict', { tag: '@long' }, async ({ margin }) => {
  const { page } = margin
  await importSample(margin, 'pump-readings', 'Nothing: find unusual rows')
  await showTab(page, 'Fit')
  await pick(margin, 'Known cases', 'fault_found')
  await expect(page.getByRole('checkbox', { name: 'fault_found' })).toHaveCount(0)
  await button(page, 'Fit').click()
  await expect(region(margin, 'What it found')).toContainText(/Flags 6\d of 1,200 rows.*known cases/)
  await showTab(page, 'Unusual rows')
  await expect(page.getByRole('grid', { name: 'Unusual rows' })).toContainText('(high)')
  await picture(margin, 'unusual-rows', page.locator('.panels'))
})

test('support tickets, from their text', { tag: '@long' }, async ({ margin }) => {
  const { page } = margin
  await importSample(margin, 'support-messages')
  await findBest(margin)
  await expect(region(margin, 'How good it is')).toContainText(/Gets 1[4-7]\d of 180 unseen rows right/)
  await showTab(page, 'Importance')
  const words = page.getByRole('table', { name: 'Telling words of message' })
  await expect(words).toContainText(/billing.*invoice/)
  await picture(margin, 'telling-words', words)
  await save(margin)
  await showTab(page, 'Predict')
  await page.getByRole('radio', { name: 'One row, typed in' }).click()
  await page.getByRole('textbox', { name: 'message' }).fill('The driver never came with my parcel')
  await expect(region(margin, 'Its prediction')).toContainText('delivery')
})

test(
  'from twelve files of orders to a call list, and again a month later',
  { tag: '@long' },
  async ({ margin }) => {
    const { page } = margin
    const dialog = page.getByRole('dialog')
    const rowsListed = page.getByRole('status', { name: 'Rows listed' })
    async function callList(name: string) {
      await enter(page, 'Top', '100')
      const [header, ...calls] = (await exported(margin, 'Export the top 100', 'CSV…', name))
        .trim()
        .split('\n')
      expect(calls).toHaveLength(100)
      expect(header).toMatch(/^rank,customer_id,.*segment.*prediction/)
      return calls.map((line) => line.split(',')[1])
    }

    await importSample(margin, 'shop-orders')
    await expect(page.getByRole('complementary', { name: 'Files and steps' })).toContainText('12 files')
    await openStep(margin, 'One row per…')
    await dialog.getByRole('radio', { name: /Take features from before a date/ }).check()
    await expect(dialog.getByRole('status')).toContainText('2024-12-31')
    await expectAccessible(page)
    await picture(margin, 'one-row-per')
    await button(dialog, 'Add step').click()
    await expect(page.getByRole('list', { name: 'Steps' })).toContainText('1. Make one row per “customer_id”')

    await openStep(margin, 'Add columns from another table…')
    await margin.dialogs.open(sample('shop-customers.csv'))
    await button(dialog, 'Choose a file…').click()
    await expect(dialog.getByRole('status')).toContainText('Every row found a match.')
    await expectAccessible(page)
    await button(dialog, 'Add step').click()
    await expect(button(page, 'Type of segment: category')).toBeAttached()
    const rowsInDecember = await rowsListed.textContent()

    await findBest(margin)
    await save(margin)
    await showTab(page, 'Predict')
    await page.getByRole('radio', { name: 'A dataset in the library' }).check()
    await pick(margin, 'Dataset to score', 'shop-orders')
    await expect(page.getByText(/These rows went through 2 steps.*2024-12-31/)).toBeVisible()
    const december = await callList('december.csv')

    await showTab(page, 'Data')
    await margin.dialogs.open(sample('shop-orders-2025-01.csv'))
    await button(page, 'Update from a file…').click()
    await button(dialog, 'Update').click()
    await expect(page.getByRole('complementary', { name: 'Files and steps' })).toContainText('13 files')
    await expect(rowsListed).not.toHaveText(rowsInDecember!)
    await showTab(page, 'Predict')
    await expect(page.getByText(/These rows went through 2 steps.*2025-01-31/)).toBeVisible()
    const january = await callList('january.csv')
    expect(january).not.toEqual(december)
    expect(await exported(margin, 'Export model', 'Report as a web page', 'report.html')).toMatch(
      /Make one row per[^]*shop-customers/
    )
  }
)

test('a forecast of tomorrow’s sales', { tag: '@long' }, async ({ margin }) => {
  const { page } = margin
  const dialog = page.getByRole('dialog')
  await importSample(margin, 'shop-orders')
  await openStep(margin, 'One row per…')
  await pick(margin, 'One row per: add a column', 'date')
  await dialog.getByRole('button', { name: /^Remove.*customer_id/ }).click()
  await expect(dialog.getByRole('status')).toContainText(/The result has 36\d rows/)
  await button(dialog, 'Add step').click()
  await showTab(page, 'Fit')
  await page.getByRole('combobox', { name: /^Target/ }).selectOption({ label: 'total amount' })

  await openStep(margin, 'Earlier values…')
  await enter(page, /^Add rows for the next days/, '1')
  await button(dialog, 'Add step').click()
  await showTab(page, 'Fit')
  const features = page.getByRole('group', { name: 'Features' })
  await expect(features.getByRole('listitem').filter({ hasText: /^rows/ })).toContainText(
    'not known in advance'
  )
  await expect(features.getByRole('checkbox', { checked: true })).toHaveCount(2)
  await button(page, 'Fit').click()
  await expect(page.getByRole('radio', { name: 'Over time' })).toBeChecked()
  await expect(page.getByRole('group', { name: 'Held-out RMSE' })).toContainText('last value')
  await picture(margin, 'forecast')

  await showTab(page, 'Predict')
  await page.getByRole('radio', { name: 'The rows without a target' }).check()
  await expect(page.getByRole('grid', { name: 'Predictions' })).toContainText('2025-01-01')
})
