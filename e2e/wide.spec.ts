import { button, expect, expectAccessible, showTab, test } from './harness'

test('among hundreds of columns one is chosen by typing, in a tab and in a dialog', async ({ margin }) => {
  const { page } = margin
  const line = (cell: (column: number) => string | number) =>
    Array.from({ length: 300 }, (_, at) => cell(at)).join()
  const rows = Array.from({ length: 30 }, (_, row) => line((at) => ((row + 1) * (at + 7)) % 13))
  await margin.importFile(margin.file('genes.csv', [line((at) => `gene${at}`), ...rows].join('\n')))

  await button(page, 'Add filter…').click()
  const column = page.getByRole('combobox', { name: 'Column', exact: true })
  await column.click()
  await expect(page.getByText('250 more: type to find one')).toBeVisible()
  await page.keyboard.type('ne29')
  await page.getByRole('option', { name: 'gene291' }).click()
  await expect(column).toHaveValue('gene291')
  await column.fill('no such')
  await expect(page.getByText('Nothing has that name.')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(column).toHaveValue('gene291')
  await page.keyboard.press('Escape')

  await showTab(page, 'Fit')
  const target = page.getByRole('combobox', { name: 'Target: the column to predict' })
  await target.fill('gene12')
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(11)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect(target).toHaveValue('gene120')
  await expect(page.getByText('to predict “gene120”')).toBeVisible()
  await expectAccessible(page)
})
