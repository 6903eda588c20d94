import { readFileSync } from 'node:fs'
import {
  button,
  command,
  enter,
  expect,
  expectAccessible,
  type Margin,
  sample,
  showTab,
  test
} from './harness'
import { fitAndDraw } from './harness/fit-tab'

const titles = ['Mr', 'Mrs', 'Miss']
const passenger = (row: number) =>
  `${row + 1},"Name${row}, ${titles[row % 3]}. Al",${row === 1 ? 380 : 20 + ((row * 7) % 40)},${row % 3 ? 'yes' : 'no'}`
const passengers = (rows: number[]) => ['id,name,age,lived', ...rows.map(passenger)].join('\n')
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at)

const stepList = ({ page }: Margin) => page.getByRole('list', { name: 'Steps' })
const rowsListed = ({ page }: Margin) => page.getByRole('status', { name: 'Rows listed' })

test('a typed correction follows its row through an update, and Undo works after a restart', async ({
  margin
}) => {
  await margin.importFile(margin.file('passengers.csv', passengers(range(0, 60))))
  const cell = (text: string) =>
    margin.page.getByRole('gridcell').filter({ hasText: new RegExp(`^${text}$`) })
  // A menu's shortcut is not the start of a correction.
  await cell('380').click()
  await margin.page.keyboard.press('Alt+F')
  await expect(margin.page.getByRole('grid').getByRole('textbox')).toHaveCount(0)
  await cell('380').dblclick()
  await expect(margin.page.getByRole('grid').getByRole('textbox')).toHaveCount(1)
  await margin.page.keyboard.press('Control+A')
  await margin.page.keyboard.type('38.5')
  await margin.page.keyboard.press('Enter')
  await expect(stepList(margin)).toContainText(/380.*38\.5/)
  await expect(margin.page.getByRole('gridcell', { name: '38.5 Corrected. It was “380”.' })).toBeVisible()

  await button(margin.page, 'Add column…').click()
  await margin.page.getByRole('textbox', { name: 'Name' }).fill('title')
  await margin.page.getByRole('textbox', { name: 'Formula' }).fill('TEXTBEFORE(TEXTAFTER([name], ", "), ".")')
  await button(margin.page.getByRole('dialog'), 'Add column').click()
  await expect(cell('Miss').first()).toBeVisible()
  await expectAccessible(margin.page)

  const [{ id: datasetId }] = await margin.call('library.datasets', null)
  const later = await margin.choose(margin.file('later.csv', passengers([...range(60, 65), ...range(0, 60)])))
  const updated = await margin.call('update.apply', {
    datasetId,
    files: [later.handle],
    options: {},
    mode: 'replace'
  })
  const { columns } = await margin.call('dataset.describe', updated)
  expect(columns[2].corrected).toEqual([{ row: 6, old: 380 }])

  await margin.restart()
  await expect(rowsListed(margin)).toContainText('65 rows · 5 columns')
  await button(margin.page, /^Undo /).click()
  await expect(rowsListed(margin)).toContainText('60 rows · 5 columns')
  await button(margin.page, /^Undo adding/).click()
  await expect(rowsListed(margin)).toContainText('60 rows · 4 columns')
  await margin.page.getByRole('checkbox', { name: 'Run step 1' }).click()
  await expect(cell('380')).toBeVisible()
})

test('a file that lacks a step’s column is refused by name, and the dataset stays', async ({ margin }) => {
  const { id: datasetId, versionId } = await margin.importFile(
    margin.file('all.csv', passengers(range(0, 60)))
  )
  const step = { kind: 'where' as const, condition: '[age] < 100', keep: true }
  const before = await margin.call('steps.edit', { versionId, edit: { type: 'put', step, index: null } })
  const { handle } = await margin.choose(margin.file('next.csv', 'id,name,lived\n70,Lee,yes\n71,Kim,no'))
  await expect(
    margin.call('update.apply', { datasetId, files: [handle], options: {}, mode: 'replace' })
  ).rejects.toThrow(/Step 1 cannot run.*“age”/)
  expect(await margin.call('library.datasets', null)).toEqual([before])
})

test('moving a step offers to switch off another that it breaks, but never itself', async ({ margin }) => {
  const imported = await margin.importFile(margin.file('all.csv', passengers(range(0, 60))))
  const formulas = [
    { name: 'months', text: '12 * [age]' },
    { name: 'days', text: '30 * [months]' }
  ]
  const { versionId } = await margin.call('steps.edit', {
    versionId: imported.versionId,
    edit: { type: 'formulas', formulas }
  })
  const move = (index: number, to: number) =>
    margin.request('steps.edit', { versionId, edit: { type: 'move', index, to } })
  const remedies = [{ change: { switchesOff: true } }]
  expect(await move(0, 1)).toMatchObject({ ok: false, failure: { remedies } })
  const movedAboveItsInput = await move(1, 0)
  expect(movedAboveItsInput.ok).toBe(false)
  expect(movedAboveItsInput).not.toMatchObject({ failure: { remedies } })
})

test('a script prepares, trains and scores next month’s raw files', ({ unlaunched }) => {
  const [steps, model, table] = ['steps.json', 'model.json', 'table.csv'].map((name) => unlaunched.file(name))
  const orders = sample('shop-orders')
  const customers = sample('shop-customers.csv')
  const succeed = (...words: string[]) => {
    const { status, stdout, stderr } = command(...words)
    expect(status, stderr).toBe(0)
    return stdout
  }
  succeed(
    'prepare',
    orders,
    '--per=customer_id',
    '--time=date',
    '--outcome-days=90',
    '--measure=orders=COUNT()',
    '--measure=days since=CUTOFF() - MAX([date])',
    '--outcome=lapsed=COUNT() = 0',
    `--join=${customers}`,
    `--save-steps=${steps}`,
    `--out=${table}`
  )
  expect(succeed('prepare', orders, '--steps', steps)).toBe(readFileSync(table, 'utf8'))

  expect(command('train', orders, '--steps', steps, '--target', 'lapsed', '--out', steps).stderr).toContain(
    'never overwrites'
  )
  succeed('train', orders, '--steps', steps, '--target', 'lapsed', '--out', model)
  const january = sample('shop-orders-2025-01.csv')
  const scored = succeed('predict', model, orders, january, `--table=shop-customers=${customers}`, '--top=5')
  expect(scored.trim().split(/\r?\n/)).toHaveLength(6)
  expect(scored).toMatch(/customer_id,orders,days since,segment/)
  expect(command('predict', model, january, `--table=shop-customers=${customers}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Give the earlier files too')
  })
})

test('rows for the next days get their earlier values, and are predicted', async ({ margin }) => {
  const { page } = margin
  const sales = (day: number) => [100, 110, 120, 130, 200, 300, 50][day % 7] + ((day * 13) % 5)
  const date = (day: number) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10)
  const lines = range(0, 210).map((day) => `${date(day)},${sales(day)}`)
  await margin.importFile(margin.file('daily.csv', ['date,sales', ...lines].join('\n')))
  await button(page, 'Prepare').click()
  await page.getByRole('menuitem', { name: 'Earlier values' }).click()
  await enter(page, /^Add rows for the next days/, '1')
  await button(page.getByRole('dialog'), 'Add step').click()
  await expect(rowsListed(margin)).toContainText('211 rows')

  await showTab(page, 'Fit')
  await fitAndDraw(margin)
  await showTab(page, 'Predict')
  await page.getByRole('radio', { name: 'The rows without a target' }).check()
  await margin.dialogs.save(margin.file('next.csv'))
  await page.getByRole('button', { name: 'Export predictions' }).click()
  await page.getByRole('menuitem', { name: 'CSV…' }).click()
  await expect(page.getByText('“next.csv”.')).toBeVisible()
  const [header, ...rows] = readFileSync(margin.file('next.csv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','))
  expect(rows.map((row) => row[0])).toEqual([date(210)])
  expect(Math.abs(Number(rows[0][header.indexOf('prediction')]) - sales(210))).toBeLessThan(15)
})
