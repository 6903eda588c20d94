import { readFileSync, writeFileSync } from 'node:fs'
import { seededRandom } from '#core/numeric/random'
import { expect, test } from './harness'
import { fitAndDraw, openFitTab } from './harness/fit-tab'
import { button, command, expectAccessible, showTab, untilSettled } from './harness/page'

/** Loans go bad above a burden, which is lower in the second month. Every fiftieth has no income. */
function loans(
  first: number,
  count: number,
  limit: number,
  { income = 'net income', extra = [] as string[] } = {}
): string {
  const random = seededRandom(first)
  const rows = Array.from({ length: count }, (_, at) => {
    const debt = Math.round(10 + 990 * random())
    const earned = at % 50 === 7 ? 0 : Math.round(600 + 900 * random())
    const plan = ['monthly', 'yearly', ...(first > 1 ? ['weekly'] : [])][
      Math.floor(random() * (first > 1 ? 3 : 2))
    ]
    return `L${first + at},${debt},${earned},${plan},${debt / (earned || 1000) > limit ? 'bad' : 'good'}`
  })
  return [`loan id,debt,${income},plan,outcome`, ...extra, ...rows].join('\n')
}

test('a recipe with a formula is fitted again on next month’s file, and compared on rows that neither model knows', async ({
  margin
}) => {
  const { page } = margin
  const may = loans(1, 400, 0.6)
  const { id: datasetId } = await openFitTab(margin, margin.file('may.csv', may), {
    target: 'outcome',
    features: ['plan']
  })

  await showTab(page, 'Data')
  await button(page, 'Add column…').click()
  const editor = page.getByRole('dialog')
  await editor.getByRole('textbox', { name: 'Name' }).fill('burden')
  const formula = editor.getByRole('textbox', { name: 'Formula' })
  await formula.fill('[dept] / 2')
  await expect(editor.getByRole('status')).toContainText('Did you mean “debt”?')
  await expect(editor.locator('mark')).toHaveText('[dept]')
  await formula.fill('[debt] / ')
  await formula.pressSequentially('[net')
  await formula.press('Enter')
  await expect(formula).toHaveValue('[debt] / [net income]')
  await expect(editor.getByRole('status')).toContainText('8 missing values in 400 rows')
  await expectAccessible(page)
  await button(editor, 'Add column').click()
  await expect(page.getByText('Added the column “burden”, and ticked it as a feature.')).toBeVisible()

  await showTab(page, 'Fit')
  await button(page, 'Prepare').click()
  await page.getByRole('menuitem', { name: 'Transform features' }).click()
  await page.getByRole('dialog').getByTitle('burden').click()
  await page.getByRole('checkbox', { name: 'Rank' }).check()
  await expectAccessible(page)
  await button(page, 'Apply').click()
  await fitAndDraw(margin)
  await expect(page.getByText(/“burden” gives no value in 8 rows/)).toBeVisible()
  await button(page, 'Save model').click()
  await expect(page.getByText(/Rename it in Compare/)).toBeVisible()

  // June's export repeats May's last hundred rows, and calls the income something else.
  await showTab(page, 'Data')
  const june = margin.file(
    'june.csv',
    loans(401, 900, 0.35, { income: 'take-home pay', extra: may.split('\n').slice(-100) })
  )
  await margin.dialogs.open(june)
  await button(page, 'Update from a file…').click()
  const update = page.getByRole('dialog')
  await expect(update).toContainText('“net income” seems to have been renamed to “take-home pay”.')
  await button(update, 'Pair them').click()
  await expect(update).toContainText('Pairings are remembered')
  await expect(update).toContainText('900 are new and 100 are in the dataset already')
  await expect(update.getByRole('region', { name: 'Levels' })).toContainText('new: “weekly”')
  await expect(update.getByRole('region', { name: 'Shifted distributions' })).toContainText('outcome')
  await expectAccessible(page)
  await button(update, 'Update').click()
  await expect(page.getByText('“may” now has 1,300 rows.')).toBeVisible()

  await button(page, 'Fit again on this data').click()
  await button(page, 'Save and compare').click()
  const comparison = page.getByRole('region', { name: 'Comparison' })
  await expect(comparison.getByRole('region', { name: 'Verdict' })).toContainText(/B.* is better/)
  await expect(comparison).toContainText(
    /Tested on \d+ of B’s 260 held-out rows\. A has learnt from the other \d+/
  )
  const [older, newer] = await margin.call('model.list', { datasetId })
  expect(newer.settings).toEqual(older.settings)
  expect(newer.formulas).toEqual([{ name: 'burden', text: '[debt] / [net income]' }])
  const { rows } = await margin.call('compare.oldAndNew', {
    modelId: newer.id,
    olderId: older.id,
    metric: 'accuracy'
  })
  // Of May's rows, only some of those that the older model held out are left.
  expect(rows.filter((row) => row < 400).length).toBeLessThan(30)
  await button(comparison, 'Show these rows').click()
  await expect(page.getByRole('status', { name: 'Rows listed' })).toContainText(
    `${rows.length} of 1,300 rows`
  )

  const { caveats } = await margin.call('export.command', { modelId: newer.id })
  expect(caveats.join()).toContain('joins the rows of several files')

  // The joined rows can still be read again, and the pairing holds in Predict, after a restart too.
  const { versionId } = await margin.call('dataset.reread', {
    datasetId,
    change: {}
  })
  const again = await margin.call('fit.run', {
    versionId,
    name: 'may',
    settings: newer.settings,
    startFrom: null,
    allowSlowFit: true
  })
  expect(again.fingerprint).toBe(newer.fingerprint)
  await margin.restart()
  await showTab(margin.page, 'Predict')
  await margin.dialogs.open(june)
  await button(margin.page, 'Choose a file…').first().click()
  await expect(margin.page.getByText('3 of 3 matched')).toBeVisible()
  await expect(margin.page.getByText(/20 rows with a formula that gives no value/)).toBeVisible()
})

test('one click on a finding puts a date to use', async ({ margin }) => {
  const random = seededRandom(2)
  const rows = Array.from({ length: 500 }, (_, day) => {
    const date = new Date(Date.UTC(2020, 0, 1 + day))
    return `${date.toISOString().slice(0, 10)},${random().toFixed(3)},${(date.getUTCDay() % 6 ? 20 : 5) + random()}`
  })
  const { id: datasetId } = await openFitTab(
    margin,
    margin.file('riders.csv', ['date,wind,riders', ...rows].join('\n')),
    {
      features: ['wind'],
      split: { by: 'random' }
    }
  )
  await showTab(margin.page, 'Explore')
  await button(margin.page, 'Use its trend, weekday and month').click()
  await expect(margin.page.getByText('✓ Used: trend, weekday, month')).toBeVisible()
  await showTab(margin.page, 'Fit')
  await fitAndDraw(margin)
  await untilSettled(margin.page)
  await button(margin.page, 'Save model').click()
  await expect(margin.page.getByText(/Rename it in Compare/)).toBeVisible()
  const [{ id }] = await margin.call('model.list', { datasetId })
  // Without the weekday, the error would be about 6.8.
  expect((await margin.call('scores.source', { modelId: id, source: 'holdout' }))?.rmse).toBeLessThan(2)
})

test('a recipe is repeated by the command on a file with a renamed column, and by the window from its model file', async ({
  margin
}) => {
  const [may, june, first, second] = ['may.csv', 'june.csv', 'may.json', 'june.json'].map((name) =>
    margin.file(name)
  )
  writeFileSync(may, loans(1, 200, 0.6))
  writeFileSync(june, loans(201, 200, 0.6, { income: 'Net_Income' }))
  const recipe = [
    '--formula',
    'burden=[debt] / [net income]',
    '--features',
    'burden',
    '--transform',
    'burden=rank'
  ]
  expect(command('train', may, '--target', 'outcome', ...recipe, '-C', '5', '--out', first).status).toBe(0)
  expect(command('train', june, '--like', first).stderr).toMatch(/add --rename .Net_Income=net income/)
  expect(
    command(
      'train',
      june,
      '--like',
      first,
      '--rename',
      'Net_Income=net income',
      '--seed',
      '4',
      '--out',
      second
    ).status
  ).toBe(0)
  const [older, newer] = [first, second].map((file) => JSON.parse(readFileSync(file, 'utf8')).model)
  expect(newer.settings).toEqual({ ...older.settings, seed: 4 })
  expect(command('predict', second, june).stdout).toContain('burden: its formula gives no value')

  expect(command('export', first, '--format', 'html', '--data', may).stdout).toContain(
    '[debt] / [net income]'
  )

  const { page } = margin
  await margin.importFile(margin.file('july.csv', loans(401, 300, 0.4)))
  await margin.dialogs.open(first)
  await button(page, 'Import a model…').click()
  await button(page, 'Fit again on a dataset…').click()
  await button(page, 'Fit again on this data').click()
  await expect(page.getByText('“july” now computes “burden” as the model does.')).toBeVisible()
  await button(page, 'Save and compare').click()
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(
    'Tested on B’s 60 held-out rows. None of A’s'
  )
})
