import { readFileSync } from 'node:fs'
import { sheetRows, workbookOf } from '#files/read/testing/archives'
import { expect, expectAccessible, type Margin, noiseCsv, test } from './harness'

async function preview(margin: Margin, path: string) {
  await margin.dialogs.open(path)
  await margin.page.getByRole('button', { name: 'Import data…' }).first().click()
  return margin.page.getByRole('dialog')
}

const datasets = (margin: Margin) => margin.call('library.datasets', null)
const typesParquet = new URL('../src/files/read/parquet/fixtures/types.parquet', import.meta.url)

test('the preview says what it assumed, and the import follows each change', async ({ margin }) => {
  const text =
    'Kunden;;;\n\nkonto;ort;betrag;seit\n007;Z\xfcrich;1.234;03.04.2024\n012;Malm\xf6;987;05.06.2024\nSumme;;2.221;\n'
  const dialog = await preview(margin, margin.file('kunden.csv', Buffer.from(text, 'latin1')))
  const cell = (name: string) => dialog.getByRole('gridcell', { name, exact: true })
  await expect(dialog.getByRole('heading', { name: '2 rows, 4 columns' })).toBeVisible()
  await expect(dialog.getByLabel('Separated by').locator(':checked')).toHaveText('Semicolons (detected)')
  await expect(cell('Zürich')).toBeVisible()
  await expect(cell('1234')).toBeVisible()
  for (const scheme of ['light', 'dark'] as const) {
    await margin.look({ scheme })
    await expectAccessible(margin.page)
  }

  await dialog.getByRole('button', { name: 'Read it as 1.234' }).click()
  await expect(cell('1.234')).toBeVisible()
  await dialog.getByRole('button', { name: 'Undo the last change' }).click()
  await expect(cell('1234')).toBeVisible()

  await dialog.getByLabel('Lines to skip at the top').fill('99')
  await dialog.getByLabel('Lines to skip at the top').blur()
  await expect(dialog.getByRole('alert')).toContainText('empty below line 99')
  await expect(dialog.getByRole('button', { name: 'Import', exact: true })).toBeDisabled()
  await dialog.getByRole('button', { name: 'Read it as detected' }).click()

  await dialog.getByLabel('Order of dates').selectOption({ label: 'Month first' })
  await expect(cell('2024-03-04')).toBeVisible()
  await dialog.getByLabel('Type of konto').selectOption({ label: 'number' })
  await expect(cell('7')).toBeVisible()
  await dialog.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(dialog).toBeHidden()

  const [{ name, versionId }] = await datasets(margin)
  const { columns, tables } = await margin.call('dataset.describe', { versionId })
  expect([name, columns.map(({ type }) => type)]).toEqual([
    'kunden',
    ['number', 'category', 'number', 'date']
  ])
  expect(tables[0].files[0].options).toEqual({
    dateOrder: 'mdy',
    columns: [{ name: 'konto', type: 'number' }]
  })
})

test('a sheet is chosen, cells are pasted, and a file that is no table is refused', async ({ margin }) => {
  const sheets = {
    Old: sheetRows([
      ['a', 'b'],
      [1, 2],
      [3, 5]
    ]),
    New: sheetRows([['c'], [4]])
  }
  const dialog = await preview(margin, margin.file('book.xlsx', await workbookOf({ sheets })))
  await dialog.getByLabel('Type of a').selectOption({ label: 'text' })
  await dialog.getByRole('combobox', { name: 'Sheet' }).selectOption({ label: 'New' })
  await expect(dialog.getByRole('heading', { name: '1 row, 1 column' })).toBeVisible()
  await dialog.getByRole('textbox', { name: 'Name' }).press('Enter')
  await expect(dialog).toBeHidden()

  await margin.page.evaluate(`{
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', 'dose\\t<b>class</b>\\r\\n0,5\\ta\\r\\n1,25\\tb\\r\\n')
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
  }`)
  await expect(dialog.getByRole('gridcell', { name: '1.25' })).toBeVisible()
  await expect(dialog.getByRole('grid').getByText('<b>class</b>')).toBeVisible()
  await margin.page.keyboard.press('Enter')
  await expect(dialog).toBeHidden()

  await preview(margin, margin.file('rows.csv', '<?xml version="1.0"?>\n<rows><row a="1"/></rows>'))
  await expect(dialog.getByRole('alert')).toContainText('XML')
  await dialog.getByRole('button', { name: 'Close' }).click()
  expect((await datasets(margin)).map(({ name, rowCount }) => [name, rowCount])).toEqual([
    ['book · New', 1],
    [expect.stringMatching(/^Pasted/), 2]
  ])
})

test('a large file is previewed by its head, and a cancelled import leaves nothing', async ({ margin }) => {
  const [header, ...rows] = noiseCsv(10_000, 10).split('\n')
  const dialog = await preview(margin, margin.file('large.csv', `${header}\n${rows.join('\n').repeat(200)}`))
  await expect(dialog.getByRole('heading', { name: 'About 2,000,000 rows, 11 columns' })).toBeVisible()
  await expect(dialog.getByText(/This preview is based on the first/)).toBeVisible()
  await dialog.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(dialog.getByRole('progressbar')).toBeVisible()
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await expect(dialog.getByText('The import was cancelled')).toBeVisible()
  expect(await datasets(margin)).toEqual([])
})

test('a Parquet file imports, offers only the choices that act, and is read again from the library', async ({
  margin
}) => {
  const dialog = await preview(margin, margin.file('people.parquet', readFileSync(typesParquet)))
  await expect(dialog.getByRole('heading', { name: '3 rows, 14 columns' })).toBeVisible()
  await expect(dialog.getByText('“tags” holds lists')).toBeVisible()
  await expect(dialog.getByLabel('Lines to skip at the top')).toBeHidden()
  await dialog.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(dialog).toBeHidden()

  const [{ id, name }] = await datasets(margin)
  const options = { columns: [{ name: 'zip', type: 'number' as const }] }
  const reread = await margin.call('dataset.reread', { datasetId: id, change: options })
  const { columns } = await margin.call('dataset.describe', reread)
  expect([name, columns[9]]).toMatchObject(['people', { name: 'zip', type: 'number', missing: 1 }])
})
