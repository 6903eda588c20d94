import { readFileSync } from 'node:fs'
import { button, command, expect, expectAccessible, fitInput, sample, showTab, test } from './harness'

const newPenguins =
  'tag,seen,island,bill_length_mm,count\n007,28/03/2024,Dream,49.2,3\n008,01/04/2024,Biscoe,36.1,NA\n'

test('the exported columns are chosen, ordered and renamed, and remembered after a restart', async ({
  margin
}) => {
  const penguins = await margin.importFile(sample('penguins.csv'))
  const input = await fitInput(margin, penguins, { target: 'sex', features: ['island', 'bill_length_mm'] })
  await margin.call('model.save', { modelId: (await margin.call('fit.run', input)).id })
  async function scoreAndExport(name: string, prepare = async () => {}) {
    const { page } = margin
    await showTab(page, 'Predict')
    await margin.dialogs.open(margin.file('new.csv', newPenguins))
    await button(page, 'Choose a file…').click()
    await prepare()
    await margin.dialogs.save(margin.file(name))
    await page.getByRole('button', { name: 'Export predictions' }).click()
    await page.getByRole('menuitem', { name: 'CSV…' }).click()
    await expect(page.getByText(`“${name}”.`)).toBeVisible()
    return readFileSync(margin.file(name), 'utf8')
  }

  const expected = 'Sex,tag\nmale,007\nfemale,008\n'
  const first = await scoreAndExport('first.csv', async () => {
    const dialog = margin.page.getByRole('dialog')
    await button(margin.page, 'Choose the columns…').click()
    await button(dialog, 'Remove all').click()
    await expect(button(dialog, 'Use these columns')).toBeDisabled()
    for (const label of ['tag', 'prediction']) await dialog.getByLabel('Add a column').selectOption({ label })
    await dialog.getByLabel('Name for prediction').fill('Sex')
    await button(dialog, 'Move prediction up').click()
    await expectAccessible(margin.page)
    await button(dialog, 'Use these columns').click()
  })
  expect(first).toBe(expected)
  await margin.restart()
  expect(await scoreAndExport('second.csv')).toBe(expected)
})

test('Parquet and workbooks keep codes, numbers and dates, and other endings are refused', ({
  unlaunched
}) => {
  const model = unlaunched.file('model.json')
  const rows = unlaunched.file('new.csv', newPenguins)
  command('train', sample('penguins.csv'), '--target=sex', '--features=island,bill_length_mm', '--out', model)
  for (const name of ['out.parquet', 'out.xlsx']) {
    const out = unlaunched.file(name)
    expect(command('predict', model, rows, '--out', out).status).toBe(0)
    const { preview } = JSON.parse(command('inspect', out, '--json').stdout)
    expect(preview.map((row: unknown[]) => row.slice(0, 6))).toEqual([
      ['007', '2024-03-28', 'Dream', 49.2, 3, 'male'],
      ['008', '2024-04-01', 'Biscoe', 36.1, null, 'female']
    ])
  }
  const refusal = (...flags: string[]) => command('predict', model, rows, ...flags)
  expect(refusal('--out', unlaunched.file('out.xls'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not write .xls')
  })
  expect(refusal('--format=csv', '--out', unlaunched.file('x.parquet')).stderr).toContain('would be CSV')
  expect(refusal('--columns=tag,predicted').stderr).toContain('no column named “predicted”')
})

test('a dash that means 0 is written to Parquet as 0', ({ unlaunched }) => {
  const lines = Array.from({ length: 40 }, (_, row) => `${row % 4 ? row : '-'},${row % 4 ? 'yes' : 'no'}`)
  const training = unlaunched.file('fees.csv', ['fee,paid', ...lines].join('\n'))
  const model = unlaunched.file('model.json')
  const out = unlaunched.file('out.parquet')
  command('train', training, '--target=paid', '--features=fee', '--dash=zero', '--folds=0', '--out', model)
  const rows = unlaunched.file('new.csv', 'fee,tag\n5,a\n-,b\n7,c\n')
  expect(command('predict', model, rows, '--out', out).status).toBe(0)
  const { preview } = JSON.parse(command('inspect', out, '--json').stdout)
  expect(preview.map(([fee]: unknown[]) => fee)).toEqual([5, 0, 7])
})
