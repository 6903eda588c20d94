import { readFileSync } from 'node:fs'
import Papa from 'papaparse'
import { modelFormats } from '#presentation/model-formats'
import { outputFormats } from '#core/table/output-formats'
import { expect, showTab, test, type Margin } from './harness'

const MARKUP = '<img class=injected src=x onerror=alert(1)>'
const SQL = `'"); DROP TABLE datasets; --`
const FORMULA = '=HYPERLINK("x")'

function awkwardCsv(): string {
  const rows = Array.from({ length: 60 }, (_, row) => [
    (row % 2) * 3 + ((row * 7) % 10) / 3,
    (row * 13) % 17,
    [MARKUP, SQL, '@SUM(A1)', '__proto__'][(row >> 1) % 4],
    ['constructor', '{{ 7 * 7 }}', '-2+3'][row % 3],
    row % 2 ? FORMULA : MARKUP + SQL
  ])
  return Papa.unparse([[MARKUP, SQL, '__proto__', '+cmd', FORMULA + MARKUP], ...rows])
}

async function expectOnlyText({ page }: Margin) {
  await expect(page.locator('[aria-busy=true]:visible')).toHaveCount(0)
  await expect(page.locator('body')).toContainText(MARKUP)
  await expect(page.locator('.injected')).toHaveCount(0)
}

/** Opens a tab, and then each of the tabs inside it. */
async function visit(margin: Margin, name: string) {
  const { page } = margin
  await showTab(page, name)
  await expectOnlyText(margin)
  for (const inner of await page.getByRole('tabpanel').first().getByRole('tab').all()) {
    await inner.click()
    await expectOnlyText(margin)
  }
}

function expectNoFormula(path: string) {
  const cells = Papa.parse<string[]>(
    readFileSync(path, 'utf8').replace(/^\ufeff?(sep=.\r?\n)?/, '')
  ).data.flat()
  expect(cells.filter((cell) => /^[=+@-]/.test(cell) && !/^-[\d.,e-]+$/.test(cell))).toEqual([])
  expect(cells.some((cell) => cell.startsWith(`'${FORMULA}`))).toBe(true)
}

test('markup, SQL and formulas stay text in every view and export', async ({ unlaunched }) => {
  // Windows allows no <, > or " in a file's name.
  const stem = process.platform === 'win32' ? `=1+1'); DROP TABLE datasets; --` : FORMULA + MARKUP + SQL
  const path = unlaunched.file(`${stem}.csv`, awkwardCsv())
  const margin = await unlaunched.launch(path)
  const { page } = margin
  await expect(page.getByRole('dialog')).toContainText('constructor')
  await expectOnlyText(margin)
  await page.getByRole('button', { name: 'Import', exact: true }).click()

  await page.getByRole('tab', { name: 'Fit' }).click()
  await page.getByRole('button', { name: 'Fit', exact: true }).click()
  await page.getByRole('button', { name: 'Save model' }).click()
  await expect(page.getByText(/Saved as/).first()).toBeVisible()
  const [dataset] = await margin.call('library.datasets', null)
  const [{ id: modelId, settings }] = await margin.call('model.list', { datasetId: dataset.id })
  expect(settings.features).toEqual([MARKUP, SQL, '__proto__', '+cmd'])
  const name = FORMULA + MARKUP + SQL
  await margin.call('model.edit', { modelId, name, notes: name })
  for (const tab of ['Data', 'Explore', 'Fit', 'Compare', 'Predict']) await visit(margin, tab)

  const saving = async (file: string, request: () => Promise<unknown>) => {
    await margin.dialogs.save(margin.file(file))
    await request()
    expect((await margin.dialogs.shown()).at(-1)!.defaultPath).not.toMatch(/[<>"]/)
    return margin.file(file)
  }
  const scoring = { modelId, rows: { from: 'dataset' as const, versionId: dataset.versionId }, mapping: [] }
  for (const format of outputFormats) {
    const input = { resultKey: 'awkward', scoring, view: null, format, name, rowCount: 60 }
    const saved = await saving(`rows.${format}`, () => margin.call('predict.export', input))
    if (format.includes('csv')) expectNoFormula(saved)
    else expect((await margin.importFile(saved)).rowCount).toBe(60)
  }
  expectNoFormula(
    await saving('models.csv', () => margin.call('compare.export', { modelIds: [modelId], name }))
  )
  for (const format of modelFormats) {
    const sql = { dialect: 'sqlite' as const, table: SQL }
    await saving(`model.${format}`, () => margin.call('export.model', { modelId, format, sql }))
  }

  const report = await page.evaluate(
    (html) => {
      const { body } = new DOMParser().parseFromString(html, 'text/html')
      return { injected: body.querySelectorAll('.injected, script').length, text: body.textContent }
    },
    readFileSync(margin.file('model.html'), 'utf8').replace(/<style.*?<\/style>| style="[^"]*"/gs, '')
  )
  expect(report).toEqual({ injected: 0, text: expect.stringContaining(name) })
  expect(readFileSync(margin.file('model.sql'), 'utf8')).toContain(`"${SQL.replaceAll('"', '""')}"`)
  const imported = await margin.call('model.import', {
    file: (await margin.choose(margin.file('model.model'))).handle
  })
  expect([imported.name, imported.settings.features]).toEqual([name, settings.features])
  expect(margin.log()).not.toMatch(/injected|DROP|HYPERLINK/)
})
