import type { Locator } from '@playwright/test'
import { seededRandom } from '#core/numeric/random'
import { expect, test } from './harness'
import type { Margin } from './harness/margin'
import { button, expectAccessible } from './harness/page'

type Row = (string | number)[]

function customers(firstId: number, count: number): Row[] {
  const random = seededRandom(firstId)
  return Array.from({ length: count }, (_, at) => [
    firstId + at,
    1 + Math.floor(5 * random()),
    Math.round(100_000 * random()) / 100,
    random() < 0.3 ? 'yes' : 'no'
  ])
}

const csv = (rows: Row[], header = 'id,rooms,spend,left'): string => [header, ...rows].join('\n')
const may = customers(1, 600)
const june = customers(601, 150)

async function offerUpdate(margin: Margin, text: string): Promise<Locator> {
  await margin.dialogs.open(margin.file('next.csv', text))
  await button(margin.page, 'Update from a file…').click()
  return margin.page.getByRole('dialog')
}

test('an update corrects known rows, and chooses nothing for a file that was added already or is another table', async ({
  margin
}) => {
  const { page } = margin
  const rowsListed = page.getByRole('status', { name: 'Rows listed' })
  await margin.importFile(margin.file('customers.csv', csv(may)))
  const dialog = await offerUpdate(margin, csv([...may.with(4, may[4].with(2, 0.5)), ...june]))
  await expect(dialog.getByRole('radio', { name: 'Correct the known rows' })).toBeChecked()
  await expect(dialog).toContainText('Overwrites 1 row with the file’s values, and adds 150.')
  await expectAccessible(page)
  await button(dialog, 'Update').click()
  await expect(rowsListed).toContainText('750 rows')
  const [{ versionId }] = await margin.call('library.datasets', null)
  const [{ cells }] = await margin.call('data.page', { versionId, rows: [4], firstColumn: 0, columnCount: 4 })
  expect(cells).toEqual(may[4].with(2, 0.5))

  for (const [text, warning] of [
    [csv(june), 'seems to have been added already'],
    [csv(june, 'id,petals,height,wild'), 'does not look like this dataset’s']
  ]) {
    await offerUpdate(margin, text)
    await expect(dialog).toContainText(warning)
    await expect(dialog.getByRole('radio', { checked: true })).toHaveCount(0)
    await expect(button(dialog, 'Update')).toBeDisabled()
    await button(dialog, 'Cancel').click()
  }
  await button(page, /^Undo /).click()
  await expect(rowsListed).toContainText('600 rows')
})

test('a column that an update reads as categories becomes one in the earlier rows too', async ({
  margin
}) => {
  await margin.importFile(margin.file('customers.csv', csv(may)))
  const dialog = await offerUpdate(margin, csv(june.with(0, june[0].with(1, 'studio'))))
  await button(dialog, /^Read (the column )?as categories$/).click()
  await expect(dialog).toContainText('rooms becomes a category in the whole dataset.')
  await button(dialog, 'Update').click()
  await expect(margin.page.getByText('“customers” now has 750 rows.')).toBeVisible()
  const [{ versionId }] = await margin.call('library.datasets', null)
  const { columns } = await margin.call('dataset.describe', { versionId })
  expect(columns[1]).toMatchObject({ type: 'category', levelCount: 6, missing: 0 })
})

test('a renamed formula keeps its filter, and the formula that uses it follows', async ({ margin }) => {
  const { page } = margin
  const rowsListed = page.getByRole('status', { name: 'Rows listed' })
  const { versionId } = await margin.importFile(margin.file('customers.csv', csv(may)))
  const formulas = [
    { name: 'per room', text: '[spend] / [rooms]' },
    { name: 'doubled', text: '2 * [per room]' }
  ]
  await margin.call('steps.edit', { versionId, edit: { type: 'formulas', formulas } })
  await button(page, 'Filter by per room').click()
  await page.getByRole('dialog').getByRole('textbox').first().fill('500')
  await page.keyboard.press('Enter')
  const kept = may.filter(([, rooms, spend]) => Number(spend) / Number(rooms) >= 500).length
  await expect(rowsListed).toContainText(`${kept} of 600 rows`)

  await button(page, /^Formula for per room/).click()
  await page.getByRole('menuitem', { name: 'Edit the formula…' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('rate')
  await button(page, 'Save formula').click()
  await expect(button(page, 'Formula for doubled: 2 * [rate]')).toBeVisible()
  await expect(button(page, /^Remove: rate/)).toBeVisible()
  await expect(rowsListed).toContainText(`${kept} of 600 rows`)

  await button(page, 'Undo').click()
  await expect(button(page, 'Formula for doubled: 2 * [per room]')).toBeVisible()
  await expect(button(page, /^Remove: per room/)).toBeVisible()
})
