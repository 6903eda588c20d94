// The page that scores rows gives what `margin predict` gives.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, type Page } from '@playwright/test'
import Papa from 'papaparse'
import { sample } from '../harness'
import { fixture, newCustomers, succeed } from '../releases/fixtures'
import { test } from './browser'

/** Opens a model's page offline, and returns a list that gathers any error or request. */
async function openPage(page: Page, model: string): Promise<string[]> {
  const path = test.info().outputPath('page.html')
  succeed('export', model, '--format', 'page', '--out', path)
  const troubles: string[] = []
  page.on('pageerror', (error) => troubles.push(error.message))
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()))
  page.on('request', (request) => /^(file|blob):/.test(request.url()) || troubles.push(request.url()))
  await page.goto(pathToFileURL(path).href)
  return troubles
}

const rowsOf = (csv: string) => Papa.parse<string[]>(csv.trim(), { delimiter: ',' }).data

async function expectSameAsPredict(page: Page, model: string, file: string) {
  await page.locator('input[type=file]').setInputFiles(file)
  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download the predictions' }).click()
  const downloaded = rowsOf(readFileSync(await (await downloading).path(), 'utf8'))
  const isDecimal = (cell: string) => /^-?\d+\.\d+(e-?\d+)?$/.test(cell)
  const predicted = rowsOf(succeed('predict', model, file, '--reasons', '3'))
  expect(downloaded.map((row) => row.map((cell) => (isDecimal(cell) ? Number(cell) : cell)))).toEqual(
    predicted.map((row) =>
      row.map((cell) =>
        isDecimal(cell) ? expect.closeTo(Number(cell), 4 - Math.log10(1 + Math.abs(Number(cell)))) : cell
      )
    )
  )
}

for (const release of readdirSync(fixture()).filter((name) => /^\d+$/.test(name)))
  for (const name of readdirSync(fixture(release, 'models')))
    test(`release ${release}’s model ${name}`, async ({ page }) => {
      const model = fixture(release, 'models', name)
      const troubles = await openPage(page, model)
      await expect(page.getByRole('status')).toContainText('Prediction')
      await expectSameAsPredict(page, model, newCustomers)
      expect(troubles).toEqual([])
    })

test('a text model reads the same words in a newer browser', async ({ page }) => {
  const texts = [
    '5★ ♔ lovely ✁',
    'น้ำดื่มทำงานดีมาก',
    '我的银行密码忘了',
    '東京で新しいカードを作る',
    'awful 🂡 €20 ☆'
  ]
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${texts[row % 5]} ${texts[row % 3]},${row % 5 < 2 ? 'a' : 'b'}`
  )
  const data = test.info().outputPath('texts.csv')
  const model = test.info().outputPath('model.json')
  writeFileSync(data, ['text,label', ...rows].join('\n'))
  succeed(
    'train',
    data,
    '--target',
    'label',
    '--features',
    'text',
    '--transform',
    'text=words',
    '--out',
    model
  )
  await openPage(page, model)
  await expectSameAsPredict(page, model, data)
})

test('a typed row gets its interval and reasons, and a file that does not fit gets its cause', async ({
  page
}) => {
  const model = test.info().outputPath('model.json')
  succeed('train', sample('house-prices.csv'), '--target', 'price', '--interval', '0.9', '--out', model)
  await openPage(page, model)
  const answer = page.getByRole('status')
  await expect(answer).toContainText(/90% .*\d to \d.*The main reasons/)
  const before = await answer.textContent()
  await page.getByLabel('floor_m2').fill('250')
  await expect(answer).toContainText('floor_m2 = 250')
  expect(await answer.textContent()).not.toBe(before)

  await page.locator('input[type=file]').setInputFiles(sample('penguins.csv'))
  await expect(page.getByRole('alert')).toContainText('The model needs the columns')
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'a.xlsx', mimeType: 'x/y', buffer: Buffer.from('PK\x03\x04') })
  await expect(page.getByRole('alert')).toContainText('Save “a.xlsx” as CSV')
})

test('users’ text stays text', async ({ page }) => {
  const hostile = ['</script><img src=x onerror=alert(1)>', '<!--<script>', '=cmd|x']
  const lines = Array.from(
    { length: 60 },
    (_, row) => `${hostile[row % 3]},${row},<b>${row % 3 ? 'yes' : 'no'}</b>`
  )
  const file = test.info().outputPath('rows.csv')
  const model = test.info().outputPath('model.json')
  writeFileSync(file, ['</script><i>kind,n,<u>y', ...lines].join('\n'))
  succeed('train', file, '--target', '<u>y', '--features', '</script><i>kind', '--out', model)
  const troubles = await openPage(page, model)
  await expectSameAsPredict(page, model, file)
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Predict “<u>y”')
  await expect(page.getByRole('cell', { name: hostile[0], exact: true }).first()).toBeVisible()
  await expect(page.locator('img, i, u, td b')).toHaveCount(0)
  expect(troubles).toEqual([])
})
