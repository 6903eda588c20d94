import type { Page } from '@playwright/test'
import { expect, sample, test } from './harness'

const grid = (page: Page) => page.getByRole('grid', { name: 'Rows of the dataset' })
const header = (page: Page, name: string) =>
  grid(page)
    .getByRole('columnheader')
    .filter({ has: page.getByRole('button', { name, exact: true }) })
const firstRow = (page: Page) => grid(page).locator('[aria-rowindex="2"]')
const listed = (page: Page) => page.getByRole('status', { name: 'Rows listed' })
const cursor = (page: Page) =>
  grid(page).evaluate((table) =>
    table.ownerDocument.getElementById(table.getAttribute('aria-activedescendant')!)?.textContent?.trim()
  )

test('sorts, searches, filters and selects rows, and saves them as a dataset', async ({ margin }) => {
  const { page } = margin
  await margin.importFile(sample('penguins.csv'))
  await expect(header(page, 'bill_length_mm')).toContainText(
    /number.*From 32\.1 to 59\.6.*164 distinct\s*2 missing/s
  )

  const sort = page.getByRole('button', { name: 'bill_length_mm', exact: true })
  await sort.click()
  await expect(firstRow(page)).toContainText('32.1')
  await sort.click()
  await expect(firstRow(page)).toContainText('59.6')

  await page.getByRole('searchbox', { name: 'Search all rows' }).fill('adelie DREAM')
  await expect(listed(page)).toContainText('56 of 344 rows')
  await page.getByRole('button', { name: 'Filter by bill_length_mm' }).click()
  await page.getByRole('button', { name: 'Apply filter' }).click()
  await expect(page.getByRole('alert')).toHaveText('Give at least one end of the range.')
  await page.getByRole('textbox', { name: 'From' }).fill('42')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('button', { name: 'bill_length_mm is at least 42', exact: true })).toBeVisible()
  await expect(listed(page)).toContainText('4 of 344 rows')
  await expect(firstRow(page)).toContainText('44.1')

  await firstRow(page).click()
  await grid(page)
    .locator('[aria-rowindex="4"]')
    .click({ modifiers: ['Shift'] })
  await page.getByRole('button', { name: 'Show rows' }).click()
  await expect(listed(page)).toContainText('3 of 344 rows')
  await firstRow(page).click()
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('1 row selected')
  await expect(listed(page)).toContainText('3 of 344 rows')

  await page.getByRole('button', { name: 'Save as a new dataset…' }).click()
  await page.getByRole('button', { name: 'Create dataset' }).click()
  await expect(listed(page)).toHaveText('3 rows · 8 columns')
  await expect(header(page, 'island')).toContainText(/Dream.*1 distinct/s)
})

test('changes a type and takes back what the import skipped, each with a way back', async ({ margin }) => {
  const { page } = margin
  await margin.importFile(
    margin.file('sales.csv', 'shop,sales\nNorth,10\nSouth,20\nEast,30\nWest,45\nTotal,105\n')
  )
  await page.getByRole('button', { name: 'Filter by sales' }).click()
  await page.getByRole('textbox', { name: 'From' }).fill('25')
  await page.getByRole('button', { name: 'Apply filter' }).click()
  await expect(listed(page)).toContainText('2 of 4 rows')

  await page.getByRole('button', { name: 'Type of sales: number' }).click()
  await page.getByRole('menuitem', { name: 'Read as a category' }).click()
  await expect(page.getByRole('button', { name: 'Type of sales: category' })).toBeVisible()
  await expect(listed(page)).toHaveText('4 rows · 2 columns')
  await page.getByRole('button', { name: 'Undo', exact: true }).click()
  await expect(page.getByRole('button', { name: 'Type of sales: number' })).toBeVisible()

  await expect(page.getByRole('group', { name: 'Notes on the reading' })).toHaveCSS('overflow-y', 'auto')
  await page.getByRole('note').filter({ hasText: /total/i }).getByRole('button').click()
  await expect(grid(page).getByRole('gridcell', { name: '105' })).toBeVisible()
  await page.getByRole('button', { name: 'Read it as detected' }).click()
  await expect(listed(page)).toHaveText('4 rows · 2 columns')
})

test('reaches every cell of a very long and a very wide table by keyboard', async ({ margin }) => {
  const { page } = margin
  const upTo = (count: number, make: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => make(at + 1))
  await margin.importFile(
    margin.file('long.csv', ['n,half', ...upTo(700_000, (n) => `${n},${n % 2}`)].join('\n'))
  )
  await expect(firstRow(page)).toContainText('1')
  await grid(page).press('End')
  await expect(grid(page).getByRole('gridcell', { name: '700000' })).toBeInViewport({ ratio: 0.9 })
  await grid(page).press('ArrowUp')
  await expect.poll(() => cursor(page)).toBe('699999')
  await grid(page).press('Home')
  await grid(page).hover()
  await page.mouse.wheel(0, 26 * 100 + 13)
  await expect(grid(page).getByRole('gridcell', { name: '102', exact: true })).toBeInViewport()
  await grid(page).press('ArrowUp')
  await grid(page).press('Enter')
  await grid(page).press('Enter')
  await expect(firstRow(page)).toContainText('700000')

  const lines = [upTo(10_000, (at) => `c${at}`), upTo(10_000, String), upTo(10_000, (at) => `-${at}`)]
  await margin.importFile(margin.file('wide.csv', lines.join('\n')))
  await expect(listed(page)).toHaveText('2 rows · 10,000 columns')
  await grid(page).press('ControlOrMeta+ArrowRight')
  await grid(page).press('ArrowDown')
  await expect.poll(() => cursor(page)).toBe('−10000')
  expect(await grid(page).getByRole('gridcell').count()).toBeLessThan(60)
  await page.keyboard.press('Tab')
  await expect(page.getByRole('button', { name: 'c10000', exact: true })).toBeFocused()
  await page.getByRole('combobox', { name: 'Go to column' }).fill('c5000')
  await page.getByRole('option', { name: 'c5000', exact: true }).click()
  await expect(header(page, 'c5000')).toContainText('From −5000 to 5000')
})
